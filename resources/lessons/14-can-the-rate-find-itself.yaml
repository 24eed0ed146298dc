lrlab_lesson: 1
title: Can the rate find itself?
summary: Prodigy estimates its rate as it trains. How near it comes, and what is left to you.
project:
  data: {source: fashion-mnist}
  model: {kind: mlp, hidden: [64, 32]}
  steps: 1500
  validate_every: 100
  optimizer: {kind: prodigy}
  lr: {kind: linear, peak: 1}
pages:
  - title: A rate that grows
    text: |
      Prodigy starts at a rate of a millionth. While the gradients go on pointing away from the first weights, the solution
      must be further off than it thought, and it raises its estimate. The design's curve only multiplies that, so its peak is 1.

      The dashed line in the **step size** lane is the rate that it chose. It rises a thousandfold within fifty steps.
    claims:
      - says: rises a thousandfold within fifty steps
        holds: "[chosen_rate 0] < 1.1e-6 && [chosen_rate 40] > 1e-3"

  - title: Against a search
    text: |
      AdamW's best peak here is near 0.005, which takes several runs to find. Prodigy gets one run. How does it end?
    choices:
      - Lower than AdamW at its best.
      - A little above AdamW at its best.
      - As badly as AdamW at a tenth of its best.
    answer: 2
    result:
      runs:
        - {name: AdamW at its best, set: {optimizer: {kind: adamw}, lr: {kind: linear, peak: 0.005}}}
        - {name: AdamW at a tenth, set: {optimizer: {kind: adamw}, lr: {kind: linear, peak: 0.0005}}}
      text: |
        It ends a little above AdamW at its best, and far below AdamW at a tenth of that. One run bought most of what the
        search would have.
      claims:
        - says: a little above AdamW at its best
          holds: "[val_loss] > [AdamW at its best: val_loss] && [val_loss] < 1.06 * [AdamW at its best: val_loss]"
          on_average: true
        - says: far below AdamW at a tenth
          holds: "[val_loss] < 0.9 * [AdamW at a tenth: val_loss]"

  - title: Does it find the schedule too?
    text: |
      So far our curve has brought its rate down to zero. Now we hold the curve at 1, and leave everything to Prodigy.
    choices:
      - It lowers its rate by itself, and ends as well.
      - Its rate stays up, and it ends higher.
    answer: 2
    result:
      set: {lr: 1}
      runs: [{name: Falling, set: {lr: {kind: linear, peak: 1}}}]
      text: |
        The estimate never falls, so the jitter stays and it ends higher. Prodigy finds the peak, and the shape is still
        yours. **Drag** the curve down to a tenth: the estimate grows to make up for part of that.
      claims:
        - says: The estimate never falls
          holds: "[chosen_rate 1500] >= [chosen_rate 500] && [chosen_rate 500] >= [chosen_rate 100]"
        - says: it ends higher
          holds: "[val_loss] > 1.04 * [Falling: val_loss]"
          on_average: true
        - says: the estimate grows to make up for part of that
          holds: "[lr=0.1: chosen_rate 1500] > 0.2 * [chosen_rate 1500]"
          on_average: true

  - title: Give it a head start
    text: |
      A millionth seems a timid first guess. We try 0.1 in its place, and for comparison a billionth.
    choices:
      - Neither matters.
      - Both do harm.
      - Only the high guess does harm.
    answer: 3
    result:
      set:
        optimizer: {kind: prodigy, d0: 0.1}
      runs:
        - {name: A millionth, set: {optimizer: {kind: prodigy}}}
        - {name: A billionth, set: {optimizer: {kind: prodigy, d0: 1.0e-9}}}
      text: |
        A guess that is too low costs a few steps and makes no difference in the end. One that is too high is never taken
        back, and the run ends far higher.
      claims:
        - says: makes no difference in the end
          holds: "abs([A billionth: val_loss] / [A millionth: val_loss] - 1) < 0.02"
          on_average: true
        - says: the run ends far higher
          holds: "[val_loss] > 1.3 * [A millionth: val_loss]"
        - says: never taken back
          holds: "[chosen_rate 750] > 0.04"
