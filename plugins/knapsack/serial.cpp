// The halving method on one CPU core, which every speed-up is measured against.
//
// The root computes items x capacity cells and each level below it half as many, so the whole
// takes twice the root's time. A row that outgrows the cache is bound by memory.
#include <histofw/knapsack.hpp>

#include "common/host_solver.hpp"

using Serial = histofw::WithNarrowestCells<histofw::HostSolver>;

HISTOFW_PLUGIN(Serial, {.name = "serial",
                        .summary = "Halves the items and fills each table on one CPU core",
                        .placement = histofw::Placement::cpu})
