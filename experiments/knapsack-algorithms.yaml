# All five algorithms side by side. `serial` sits out the largest input, where it is very slow.
name: knapsack-algorithms
workload: knapsack
input: {generate: uncorrelated, maxWeight: 1000}
measure: {samples: 3}
cases:
  - algorithm: [serial, knapAlgo, knapAlgoOptSmallN, knapAlgoOpt2, tiled]
    input:
      - {items: 100, capacity: 40000}
      - {items: 1000, capacity: 400000}
      - {items: 10000, capacity: 50000}
  - algorithm: [knapAlgo, knapAlgoOptSmallN, knapAlgoOpt2, tiled]
    input: {items: 10000, capacity: 4000000}
table:
  - title: Time to solve
    rows: [items, capacity]
    columns: algorithm
  - title: Filling the root's two tables
    rows: [items, capacity]
    columns: algorithm
    value: {G cells/s: sectionRate.rootFill}
