lrlab_lesson: 1
title: Fine-tuning with layer groups
summary: A new head wants a high rate, and a trained body a low one.
pretrain:
  data: {source: fashion-mnist, classes: [0, 1, 2, 3, 5, 6, 7, 8]}
  model: {kind: mlp, hidden: [128, 64]}
  epochs: 1
  optimizer: {kind: adamw}
  lr: {kind: one_cycle, peak: 0.005}
project:
  data: {source: fashion-mnist}
  model: {kind: mlp, hidden: [128, 64], weights: pretrained, new_head: true}
  steps: 40
  validate_every: 10
  optimizer: {kind: adamw}
  lr: {kind: one_cycle, peak: 0.005}
  groups:
    - {name: body, match: ["fc1.*", "fc2.*"]}
    - {name: head, match: ["fc3.*"]}
pages:
  - title: What is a trained network worth?
    runs: [{name: From scratch, set: {model: {weights: null, new_head: null}}}]
    text: |
      This network has just learned eight kinds of clothes. Now coats and ankle boots join them, and we have only 40 steps.

      We keep its **body**, the first two layers, and give it a new last layer, the **head**. That beats starting from
      scratch, by a few points of accuracy.
    claims:
      - says: That beats starting from scratch, by a few points of accuracy
        holds: "[accuracy] > [From scratch: accuracy] + 0.02"

  - title: Hurry it up
    text: |
      The new head starts from random weights, so it has far to go. We raise the peak rate of the whole network from
      0.005 to 0.1. What happens?
    choices:
      - It does better.
      - It does a little worse.
      - It does worse than starting from scratch.
    answer: 3
    result:
      set:
        lr: {kind: one_cycle, peak: 0.1}
      runs:
        - {name: Peak 0.005, set: {lr: {kind: one_cycle, peak: 0.005}}}
        - {name: From scratch, set: {lr: {kind: one_cycle, peak: 0.005}, model: {weights: null, new_head: null}}}
      text: |
        It does worse than the run from scratch. The long steps wreck what the body knew: at this rate, the trained body
        is no better than a random one.
      claims:
        - says: It does worse than the run from scratch
          holds: "[accuracy] < [From scratch: accuracy] - 0.05"
        - says: at this rate, the trained body is no better than a random one
          holds: "[accuracy] < [From scratch, lr=0.1: accuracy] + 0.05"
          on_average: true

  - title: A rate for each group
    set:
      lr: {kind: one_cycle, peak: 0.03}
      groups:
        - {name: body, match: ["fc1.*", "fc2.*"], lr: {kind: one_cycle, peak: 0.03}}
        - {name: head, match: ["fc3.*"]}
    text: |
      The body now has a curve of its own, and it is the one with the handles. **Drag** its peak down to about a tenth of
      the head's, and watch the accuracy.
    result:
      set:
        groups:
          - {name: body, match: ["fc1.*", "fc2.*"], lr: {kind: one_cycle, peak: 0.002}}
          - {name: head, match: ["fc3.*"]}
      runs:
        - name: One rate, at its best
          set: {groups: null, lr: {kind: one_cycle, peak: 0.005}}
        - name: Frozen body
          set:
            groups: [{name: body, match: ["fc1.*", "fc2.*"], frozen: true}, {name: head, match: ["fc3.*"]}]
      text: |
        A slow body under a fast head beats any single rate, on average. The head's weights change
        several times as fast as the body's.

        Freezing the body does about as well here, where the new task is so close to the old.
      claims:
        - says: beats any single rate, on average
          holds: >
            [accuracy] > 0.005 + max([One rate, at its best: accuracy], [One rate, at its best, lr=0.0025: accuracy],
            [One rate, at its best, lr=0.01: accuracy], [One rate, at its best, lr=0.03: accuracy])
          on_average: true
        - says: The head's weights change several times as fast as the body's
          holds: "[update_ratio 2] > 3 * [update_ratio 1]"
        - says: Freezing the body does about as well here
          holds: "abs([accuracy] - [Frozen body: accuracy]) < 0.01"
          on_average: true
