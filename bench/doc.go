// Package bench measures hyfa on the machine that it runs on: the kernel, whole fits, and the paper's experiments.
// It also searches for the block sizes that suit that machine.
//
// Every timing comes with its error or its log-likelihood, and every ratio is taken within one run.
package bench
