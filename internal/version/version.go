// Package version holds the build's version.
package version

// Version is set by the linker.
var Version = "dev"
