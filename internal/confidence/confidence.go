// Package confidence estimates how likely a parse is to be right.
package confidence
