// Package selectors has a folder for each built-in selector, and tests their choices side by side.
package selectors
