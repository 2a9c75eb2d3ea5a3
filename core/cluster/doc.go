// Package cluster does the units of a sweep on many machines, with Temporal as the engine.
//
// Each model is one workflow, whose ID holds its unit's key, so starting a study again joins the models that are
// under way. Temporal carries only keys: data, settings, checkpoints and results travel through a [Store].
// Only package main imports this one, which keeps its dependencies from plugins and from programs that use core.
package cluster
