# The full protocol of 07_your_data.ipynb. A run that differs from it gives provisional verdicts.
output_dir: figures/full/07_your_data
resume: true
datasets: [hepatitis]
folds: 5
repeats: 5
significance: 0.05
groups: []
time: null
costs: balanced
saved_method: null
