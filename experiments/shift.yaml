# The coursework's table: GB/s for each size of input against each width of word.
name: shift
workload: shift
algorithm: [shift1, shift4, shift8, shift16]
input:
  file: inputs/lorem_small.txt
  doublings: [6, 8, 10, 12, 14]
  shiftBy: 13
measure: {samples: 6}
table:
  - title: Bytes read and written
    rows: length
    columns: algorithm
    value: throughput
  - title: 1 GiB against a device-to-device copy
    where: {doublings: 14}
    rows: algorithm
    value: [kernel, throughput, limit, limitShare, transfer]
