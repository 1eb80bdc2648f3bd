# Uses each part of the experiment format of release 1.0.
name: released
workload: histogram
short: &short {samples: 6, timeBudget: 500ms, timeout: 1min}
measure: {<<: *short, metric: total, cache: hot, memoryLimit: 0}
input:
  - {file: input.txt, repeatInput: 1k, fromValue: 97, toValue: 122}
  - {generate: skewed, size: 4k, sampleType: u16, seed: 7, hostMemory: pageable, offset: 1}
cases:
  - algorithm: serial
  - algorithm: released_cpu
    parts: {from: 1, to: 4, factor: 2}
    params: {capped: [false, true, false], share: 0.5}
    zip: [parts, capped]
    exclude: [{parts: 4, sampleType: u16}]
  - algorithm: [released_cpu]
    mode: refuse
table:
  title: Release 1.0
  rows: [sampleType, algorithm]
  where: [serial, released_cpu]
  baseline: serial
  best: total
  value: [parts, total, speedup, {counting: section.count}]
