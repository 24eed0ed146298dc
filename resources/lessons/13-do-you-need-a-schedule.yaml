lrlab_lesson: 1
title: Do you need a schedule?
summary: A falling rate against averaged weights and schedule-free AdamW, each at its best rate.
project:
  data: {source: fashion-mnist}
  model: {kind: mlp, hidden: [64, 32]}
  steps: 1500
  validate_every: 100
  optimizer: {kind: adamw}
  lr: {kind: linear, peak: 0.006, warmup: 75}
pages:
  - title: The one to beat
    runs: [{name: Constant, set: {lr: 0.0015}}]
    text: |
      One run lets its rate fall to zero, and the other keeps it. For a fair match each is near its own best rate, and
      the constant one's is far lower.

      The falling rate wins clearly. Its price is that you must say beforehand how long the run will be.
    claims:
      - says: each is near its own best rate
        holds: >-
          [val_loss] < min([lr=0.002: val_loss], [lr=0.018: val_loss]) &&
          [Constant: val_loss] < min([Constant, lr=0.0005: val_loss], [Constant, lr=0.0045: val_loss])
        on_average: true
      - says: The falling rate wins clearly
        holds: "[val_loss] < 0.95 * [Constant: val_loss]"

  - title: Average the jitter away
    set: {lr: 0.003}
    text: |
      A falling rate calms the jitter that each batch gives the weights. An average should do that too. We keep the rate
      constant, and keep a moving average of the last hundred or so steps' weights beside the model.

      Where does the average end?
    choices:
      - With the weights that it averages.
      - About as low as the falling rate.
      - Far lower than either.
    answer: 2
    result:
      set: {ema: 0.99}
      runs: [&falling {name: Falling, set: {optimizer: {kind: adamw}, lr: {kind: linear, peak: 0.006, warmup: 75}, ema: null}}]
      text: |
        The rings are the average. It ends about as low as the falling rate, and well below the weights that it was made of.
        Training is just as it would be without it, so you can stop at any step and have a good model.

        The average has a setting of its own. At a decay of 0.999 it still remembers the first steps, and is worse than no average.
      claims:
        - says: ends about as low as the falling rate
          holds: "abs([val_loss_ema] / [Falling: val_loss] - 1) < 0.03"
          on_average: true
        - says: well below the weights that it was made of
          holds: "[val_loss_ema] < 0.94 * [val_loss]"
        - says: is worse than no average
          holds: "[ema=0.999: val_loss_ema] > [val_loss]"
          on_average: true

  - title: Train near the average
    text: |
      Schedule-free AdamW goes further. It takes each gradient near the average, and not where its own steps have got to.
      Its rate warms up and then stays.

      At its best rate, how does it end beside the falling rate?
    choices: [Higher., Level with it., Lower.]
    answer: 3
    result:
      set: &free
        optimizer: {kind: schedule_free_adamw}
        lr: {kind: points, points: [{at: 0, value: 0}, {at: 75, value: 0.008}]}
      runs: [*falling]
      text: |
        On this task it ends lower, with no length given. That is one small network. Published results on large ones go
        both ways, so try it on yours: **Tune** takes it as a rival.
      claims:
        - says: it ends lower
          holds: "[val_loss] < 0.98 * [Falling: val_loss]"
          on_average: true

  - title: Free of the rate too?
    set: *free
    text: |
      It needs no schedule. Suppose that we also stop caring about the rate, and take AdamW's usual 0.001.
    choices:
      - It hardly matters.
      - It loses all that it had gained, and more.
    answer: 2
    result:
      set:
        lr: {kind: points, points: [{at: 0, value: 0}, {at: 75, value: 0.001}]}
      runs:
        - {name: At its best, set: {lr: {kind: points, points: [{at: 0, value: 0}, {at: 75, value: 0.008}]}}}
        - *falling
      text: |
        It now ends well above the falling rate. The rate matters more than the choice among these three ways to calm
        the jitter. **Drag** the rate up to find its best again.
      claims:
        - says: ends well above the falling rate
          holds: "[val_loss] > 1.08 * [Falling: val_loss]"
        - says: The rate matters more than the choice
          holds: "[val_loss] - [At its best: val_loss] > 2 * abs([Falling: val_loss] - [At its best: val_loss])"
          on_average: true
