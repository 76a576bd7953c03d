// Package cuda is the Device for NVIDIA cards. It is built with the tag gpu, by
// `make gpu`, and needs nothing at run time but the driver.
//
// The kernels are in kernels/, and the PTX made from them is embedded. The models
// are so small that launches set the time. So a method only adds a kernel or two to
// its stream's script, and the script goes to the card as one CUDA graph when a step
// ends or a result is needed. Only Download and Sync wait for the card to finish.
// standin/ is a driver for tests, which runs the kernels' source on the host.
package cuda
