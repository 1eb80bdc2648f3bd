# Uses each part that release 1.1 adds to the experiment format.
name: released
workload: sources/problem.cpp
measure: {samples: 6, energy: false, counters: false}
input:
  - {count: [100, 1k], by: 2, seed: 7}
  - {file: input.txt, way: up, judged: true}
algorithm: sources/serial.cpp
defines: {PARTS: [2, 8]}
compilerFlags: -DMOST_PARTS=4
table: {title: Release 1.1, value: [kernel, registers, spillBytes, counter.occupancy, cause, joules, watts]}
chart:
  title: Release 1.1
  kind: lines
  x: count
  series: algorithm
  value: speedup
  baseline: serial
  best: kernel
  where: {way: across}
  logX: true
  logY: false
  intervals: false
grading:
  file: serial.cpp
  correct: 6
  edgeCases: false
  compileTimeout: 2min
  visible: input.txt
  speed:
    - {points: 2, yardstick: serial, timeRatio: 1000}
    - {points: 1, limitShare: 100%}
