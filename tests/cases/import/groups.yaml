lrlab: 1
steps: 24
optimizer: {kind: adamw}
lr: {kind: one_cycle, peak: 3.0e-3}
groups:
  - {name: body, match: ["fc1.*"], lr_scale: 0.1, frozen: 5}
  - name: '=head, "é" '
    match: ["fc2.*"]
    optimizer: {kind: sgd}
    momentum: {kind: mirror}
  - name: "007"
    match: ["*"]
    optimizer: [{kind: adagrad}, {kind: adam, at: 8}, {kind: adadelta, at: 75%}]
