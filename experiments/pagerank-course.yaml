# The coursework's table: GB/s for each mean degree against each number of nodes.
name: pagerank-course
workload: pagerank
algorithm: thread_per_node
input:
  generate: course
  degree: {from: 2, to: 19}
  nodes: {from: 32k, to: 1M, factor: 2}
  damping: 0.5
  iterations: 6
  dangling: drop
measure: {samples: 6}
table:
  title: thread_per_node
  rows: degree
  columns: nodes
  value: throughput
