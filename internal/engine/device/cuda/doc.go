// Package cuda is the Device for NVIDIA cards. It is built with the tag gpu, by
// `make gpu`, and needs nothing at run time but the driver.
//
// The kernels are in kernels/, and the PTX made from them is embedded. The
// models are so small that launches set the time, so every method is one or two
// launches, and only Download and Sync wait for the card. standin/ is a driver
// for tests, which runs the kernels' source on the host.
package cuda
