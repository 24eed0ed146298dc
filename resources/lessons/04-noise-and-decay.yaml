lrlab_lesson: 1
title: Noise, and why decay helps
summary: A noisy gradient sets a floor under the loss, and a falling rate lowers it.
project:
  model: {kind: surface, name: bowl, condition: 4, noise: 2}
  steps: 400
  lr: 0.2
pages:
  - title: Why does it never arrive?
    text: |
      A small batch gives only a guess at the gradient. Here we add random noise to each gradient to stand for that.

      The path nears the bottom within 20 steps, and then wanders about it. The second half of the run is hardly
      better than the rest of the first. With the **noise** slider at its left end, it settles.
    claims:
      - says: The path nears the bottom within 20 steps
        holds: "[lowest 0 20] < [loss 0] / 20"
      - says: The second half of the run is hardly better than the rest of the first
        holds: "[loss 200 400] > 0.65 * [loss 20 200]"
      - says: at its left end, it settles
        holds: "[noise=0: loss] < 1e-20"

  - title: A tenth of the rate
    text: |
      We race it against a rate of 0.02, with the same noise. How will that one do?
    choices:
      - It is slower at first, and ends lower.
      - It is slower at first, and ends as high.
      - It is worse all the way.
    answer: 1
    result:
      set:
        lr: 0.02
        race: [{name: Rate 0.2, lr: 0.2}, {name: Rate 0.02, lead: true}]
      text: |
        After 20 steps it is far behind, but on average its floor is over ten times lower. Each step carries the noise times the
        rate, so the floor goes roughly with the rate.

        A high rate is fast and rough. A low one is slow and fine.
      claims:
        - says: After 20 steps it is far behind
          holds: "[Rate 0.02: loss 15 25] > 3 * [Rate 0.2: loss 15 25]"
        - says: its floor is over ten times lower
          holds: "[Rate 0.2: loss 250 400] > 10 * [Rate 0.02: loss 250 400]"
          on_average: true
        - says: the floor goes roughly with the rate
          holds: "abs([lr=0.1: loss 200 400] / [lr=0.05: loss 200 400] - 2) < 0.5"
          on_average: true

  - title: Have both
    set:
      lr: {kind: linear, peak: 0.2, end: 0.2}
      race:
        - {name: Yours, lead: true}
        - {name: Rate 0.02, lr: 0.02}
    text: |
      Your rate is now a line with a handle at each end. **Drag** the right-hand one down to zero.
    result:
      set:
        lr: {kind: linear, peak: 0.2, end: 0}
        race:
          - {name: Decay, lead: true}
          - {name: Rate 0.02, lr: 0.02}
          - {name: Rate 0.2, lr: 0.2}
      text: |
        The decaying rate starts as fast as the high one, and on average ends about as low as the low one. The cloud shrinks as
        the rate falls.

        The high rate covers the distance, and the low rate at the end averages the noise away.
      claims:
        - says: starts as fast as the high one
          holds: "[loss 0 20] < 1.05 * [Rate 0.2: loss 0 20]"
        - says: ends about as low as the low one
          holds: "[loss] < 1.5 * [Rate 0.02: loss 350 400]"
          on_average: true
        - says: The cloud shrinks as the rate falls
          holds: "[loss 350 400] < [loss 50 150] / 2"

  - title: On real data
    set:
      data: {source: fashion-mnist}
      model: {kind: mlp, hidden: [64, 32], name: null, condition: null, noise: null}
      steps: 600
      lr: 0.05
      momentum: 0.9
    show: train
    text: |
      This network learns to name clothes, from batches of 64 images at a constant rate.

      Suppose that the rate fell to zero over the last third. That is less movement in all. How would it end?
    choices: [Worse., The same., Better.]
    answer: 3
    result:
      set:
        lr: {kind: wsd, peak: 0.05, decay: 200}
      runs: [{name: Constant, set: {lr: 0.05}}]
      text: |
        The validation loss ends clearly lower, and the accuracy is higher. The constant rate had been jittering on
        its noise floor, as on the bowl.
      claims:
        - says: The validation loss ends clearly lower
          holds: "[val_loss] < 0.95 * [Constant: val_loss]"
        - says: the accuracy is higher
          holds: "[accuracy] > [Constant: accuracy]"
        - says: jittering on its noise floor
          holds: "[Constant, batch_size=256: val_loss] < 0.95 * [Constant: val_loss]"
          on_average: true
