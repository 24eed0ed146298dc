lrlab_lesson: 1
title: Batch size and rate
summary: How the best rate follows the batch size, under SGD and under Adam, and where that ends.
project:
  data: {source: fashion-mnist, batch_size: 16}
  model: {kind: mlp, hidden: [64, 32]}
  epochs: 1
  validate_every: 10%
  momentum: 0.9
  lr: {kind: linear, peak: 0.015, warmup: 10%}
pages:
  - title: Four times the batch
    text: |
      SGD makes one pass over the data in batches of 16, at a peak that suits it. In batches of 64 the same pass has a quarter of
      the steps. Which peak gives the same result?
    choices: [A quarter of it., The same., Four times as much.]
    answer: 3
    result:
      axis: epochs
      set: {data: {batch_size: 64}, lr: {kind: linear, peak: 0.06, warmup: 10%}}
      runs:
        - {name: Batches of 16, set: {data: {batch_size: 16}, lr: {kind: linear, peak: 0.015, warmup: 10%}}}
        - {name: The old peak, set: {lr: {kind: linear, peak: 0.015, warmup: 10%}}}
      text: |
        At four times the peak it ends where the small batches did, and at the old peak it ends higher. One long step stands in
        for four short ones, with the same jitter. This is the *linear scaling rule*.
      claims:
        - says: ends where the small batches did
          holds: "abs([val_loss] / [Batches of 16: val_loss] - 1) < 0.03"
          on_average: true
        - says: at the old peak it ends higher
          holds: "[The old peak: val_loss] > 1.04 * [val_loss]"

  - title: And again, and again
    set: {data: {batch_size: 64}, lr: {kind: linear, peak: 0.06, warmup: 10%}}
    text: |
      By that rule, batches of 1,024 want a peak of about 1. What happens?
    choices:
      - It ends as well, in a sixteenth of the steps.
      - It learns next to nothing.
    answer: 2
    result:
      show: map
      map: ["batch_size=16,64,256,1024", "lr=0.0075,0.015,0.03,0.06,0.12,0.24,0.48,0.96"]
      text: |
        It learns next to nothing. In the map the best peak climbs with the batch, but ever more slowly. Small batches are held
        back by their noise, which a larger batch lessens. Large ones are held back by the curvature of the loss, which no batch changes.
      claims:
        - says: It learns next to nothing
          holds: "[batch_size=1024, lr=0.96: val_loss] > 2"
        - says: the best peak climbs with the batch
          holds: >-
            [batch_size=16, lr=0.015: val_loss] < [batch_size=16, lr=0.12: val_loss] &&
            [batch_size=256, lr=0.12: val_loss] < [batch_size=256, lr=0.015: val_loss]
        - says: ever more slowly
          holds: "[batch_size=1024, lr=0.12: val_loss] < [batch_size=1024, lr=0.48: val_loss]"

  - title: Adam's rule
    set: &adam
      optimizer: {kind: adamw}
      lr: {kind: linear, peak: 0.003, warmup: 10%}
    text: |
      AdamW does best near 0.003 in batches of 16. With sixteen times the batch, what does it want?
    choices:
      - The same peak.
      - More, but not sixteen times as much.
      - Sixteen times the peak, as SGD would.
    answer: 2
    result:
      axis: epochs
      set: {data: {batch_size: 256}, lr: {kind: linear, peak: 0.012, warmup: 10%}}
      runs:
        - {name: The same peak, set: {lr: {kind: linear, peak: 0.003, warmup: 10%}}}
        - {name: Eight times, set: {lr: {kind: linear, peak: 0.024, warmup: 10%}}}
        - {name: Sixteen times, set: {lr: {kind: linear, peak: 0.048, warmup: 10%}}}
      text: |
        Four times, the square root of sixteen, does far better than the old peak. Eight times gains little more, and sixteen is
        past the best. Adam divides by the size of the gradients. A larger batch makes those smaller, which lengthens the steps already.
      claims:
        - says: does far better than the old peak
          holds: "[val_loss] < 0.93 * [The same peak: val_loss]"
        - says: Eight times gains little more
          holds: "[Eight times: val_loss] < [val_loss] && [Eight times: val_loss] > 0.97 * [val_loss]"
          on_average: true
        - says: sixteen is past the best
          holds: "[Sixteen times: val_loss] > [Eight times: val_loss]"
          on_average: true

  - title: Is a large batch free?
    set: *adam
    text: |
      Large batches keep a GPU busy. We give batches of 1,024 their own best peak, on the same single pass.
    choices:
      - They end as low as batches of 16.
      - They end clearly higher.
    answer: 2
    result:
      axis: epochs
      set: {data: {batch_size: 1024}, lr: {kind: linear, peak: 0.012, warmup: 10%}}
      runs: [{name: Batches of 16, set: {data: {batch_size: 16}, lr: {kind: linear, peak: 0.003, warmup: 10%}}}]
      text: |
        They end clearly higher, and no peak mends that: 58 steps are too few. Past some *critical batch size*, a larger batch
        saves steps only by using more data. **Drag** the peak to check, and then try more epochs in **Settings**.
      claims:
        - says: They end clearly higher, and no peak mends that
          holds: "min([val_loss], [lr=0.004: val_loss], [lr=0.036: val_loss]) > 1.2 * [Batches of 16: val_loss]"
