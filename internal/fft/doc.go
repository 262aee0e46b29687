// Package fft is the logic of the public package of that name: it checks the arguments,
// cuts a transform into the passes that a back end runs, and makes their tables.
//
// A length whose prime factors are small takes one driver.FourierPass for each group of
// factors. Any other becomes a convolution of such a length, by Bluestein's method.
package fft
