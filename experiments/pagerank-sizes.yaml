# From which size on the tiles of balanced pay.
name: pagerank-sizes
workload: pagerank
input: {generate: [rmat, uniform], nodes: [16k, 32k, 64k, 128k, 256k, 1M], degree: 16}
measure: {samples: 6}
cases:
  - {algorithm: serial, samples: 2}
  - algorithm: thread_per_node
  - algorithm: cusparse
    method: [csr1, csr2, coo1, coo2]
  - algorithm: balanced
table:
  title: 20 iterations, with the best method of cuSPARSE
  rows: [generate, nodes]
  columns: algorithm
  value: kernel
chart:
  x: nodes
  series: [algorithm, generate]
  where: [thread_per_node, balanced]
  value: speedup
  baseline: cusparse
