# The GPU plugins side by side, on 2^22 nodes with 16 edges each. cuSPARSE also gets the skewed
# graph with its nodes renumbered by out-degree, free of charge.
name: pagerank
workload: pagerank
input: {generate: [rmat, uniform], nodes: 4M, degree: 16, renumber: [false, true]}
exclude: [{generate: uniform, renumber: true}]
measure: {samples: 6}
cases:
  - algorithm: thread_per_node
    exclude: [{renumber: true}]
  - algorithm: cusparse
    method: [csr1, csr2, coo1, coo2]
  - algorithm: balanced
table:
  - title: 20 iterations, against the best method of cuSPARSE on the same graph
    rows: [generate, renumber, algorithm]
    baseline: cusparse
    value: [method, kernel, {G edges/s: itemRate}, speedup, section.arrange, prepare, total]
  - title: Each method of cuSPARSE
    where: cusparse
    rows: [generate, renumber]
    columns: method
    value: kernel
