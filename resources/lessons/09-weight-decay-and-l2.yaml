lrlab_lesson: 1
title: Weight decay against L2
summary: Two ways to shrink weights that agree under SGD, and part under Adam.
project:
  model: {kind: surface, formula: "((x - 2)^2 + 20*(y - 2)^2)/2", start: [-1, -1]}
  steps: 300
  lr: &rate {kind: cosine, peak: 0.04}
  weight_decay: 1
pages:
  - title: Are they the same thing?
    set:
      race:
        - {name: SGD with L2, lead: true}
        - {name: SGD with decay, optimizer: {kind: sgd, decoupled: true}, lr: *rate, weight_decay: 1}
    text: |
      The loss is lowest at (2, 2), but we also want small weights. **L2** adds a pull toward zero to the gradient.
      **Weight decay** shrinks the weights directly, at each step.

      Under plain SGD the two paths are one. Both end at x = 1 and y = 1.9. The loss cares little for x, so x gives way.
      It cares a lot for y, so y hardly does.
    claims:
      - says: Under plain SGD the two paths are one
        holds: "abs([x 9] - [SGD with decay: x 9]) + abs([y 3] - [SGD with decay: y 3]) + abs([x] - [SGD with decay: x]) < 1e-12"
      - says: Both end at x = 1 and y = 1.9
        holds: "abs([x] - 1) < 0.01 && abs([y] - 1.9) < 0.01"

  - title: Now with Adam
    set:
      optimizer: {kind: adam}
      race: [{name: Adam with L2, lead: true}]
    text: |
      Adam with L2 ends in that same place. **AdamW** is Adam with weight decay, at the same strength. Where will it end?
    claims:
      - says: Adam with L2 ends in that same place
        holds: "abs([x] - 1) < 0.03 && abs([y] - 1.9) < 0.03"
    choices:
      - In the same place.
      - Nearer to (2, 2).
      - Nearer to zero.
    answer: 3
    result:
      set:
        optimizer: {kind: adamw}
        race: &both
          - {name: Adam with L2, optimizer: {kind: adam}, lr: *rate, weight_decay: 1}
          - {name: AdamW, lead: true}
      text: |
        Both weights end near 0.8. Adam divides each gradient by its own size, so y's steep walls push back no harder
        than x's gentle ones. L2 passes through that division with the gradient, and decay does not.

        Scrub to step 200 to see the balance: the grey arrow of the decay points back against Adam's own step.
      claims:
        - says: Both weights end near 0.8
          holds: "abs([x] - 0.8) < 0.1 && abs([y] - 0.8) < 0.1"
        - says: y's steep walls push back no harder than x's gentle ones
          holds: "abs([y] - [x]) < 1e-6"
        - says: "Scrub to step 200 to see the balance"
          holds: "[x 200] > 0 && abs([x 201] - [x 200]) < 0.2 * [rate 200] * [x 200]"

  - title: Move the start
    set:
      optimizer: {kind: adamw}
      race: *both
    text: |
      **Drag** the start to somewhere near (2, 2), where the gradients are small. Which end point moves with it?
    result:
      set: {model: {start: [1.8, 2.1]}}
      text: |
        Only AdamW's. L2 is just another loss, with a lowest point of its own that any start leads to. AdamW's balance
        depends on the sizes of the gradients that it has seen on the way.
      claims:
        - says: Only AdamW's
          holds: "abs([x] - [start=-1 -1: x]) + abs([y] - [start=-1 -1: y]) > 0.1"
        - says: a lowest point of its own that any start leads to
          holds: "abs([Adam with L2: x] - 1) + abs([Adam with L2: y] - 1.9) < 0.03 && abs([Adam with L2, start=3 0: y] - 1.9) < 0.03"

  - title: On real data
    set:
      data: {source: fashion-mnist}
      model: {kind: mlp, hidden: [64, 32], formula: null, start: null}
      steps: 600
      optimizer: {kind: adamw}
      lr: {kind: one_cycle, peak: 0.006}
      weight_decay: 0.1
    show: train
    text: |
      AdamW with a decay of 0.1 gets about 85% of these clothes right. Someone copies that 0.1 into Adam, where it means
      L2. What happens?
    claims:
      - says: gets about 85% of these clothes right
        holds: "abs([accuracy] - 0.85) < 0.01"
    choices: [Almost nothing., It does much worse., It does better.]
    answer: 2
    result:
      runs:
        - {name: "Adam, L2 0.1", set: {optimizer: {kind: adam}}}
        - {name: "Adam, L2 0.0001", set: {optimizer: {kind: adam}, weight_decay: 1.0e-4}}
      text: |
        It loses over seven points of accuracy, and its weights end under a quarter of the size. Here Adam needs an L2
        of about 0.0001 to match AdamW. The two settings share the name `weight_decay`, but not a scale.
      claims:
        - says: It loses over seven points of accuracy
          holds: "[Adam, L2 0.1: accuracy] < [accuracy] - 0.07"
        - says: its weights end under a quarter of the size
          holds: "[Adam, L2 0.1: weight_norm] < [weight_norm] / 4"
        - says: Adam needs an L2 of about 0.0001 to match AdamW
          holds: "abs([Adam, L2 0.0001: accuracy] - [accuracy]) < 0.01 && abs([Adam, L2 0.0001: weight_norm] / [weight_norm] - 1) < 0.1"
