lrlab_lesson: 1
title: Warm-up
summary: Why a rate that is safe later can be fatal at the first step.
project:
  model: {kind: surface, formula: "(x^2 + 4*y^2)/2 + (x^2 + 4*y^2)^2/20", start: [-4, 1.5]}
  steps: 60
  lr: 0.04
pages:
  - title: Is one rate safe everywhere?
    ceiling: true
    text: |
      This bowl's walls grow steeper with height. The dashed red line is the highest stable rate at each point of the
      path. It starts under 0.05, and is near 0.5 at the bottom.

      A rate of 0.3 is well under the ceiling at the bottom. What if we use it from the start?
    claims:
      - says: It starts under 0.05, and is near 0.5 at the bottom
        holds: "[ceiling 0] < 0.05 && abs([ceiling 60] - 0.5) < 0.02"
    choices:
      - It arrives sooner.
      - It bounces at first, and then calms down.
      - It blows up within a few steps.
    answer: 3
    result:
      set: {lr: 0.3}
      ceiling: true
      text: |
        The first step throws it higher up the far wall, where the ceiling is lower still. At step 5 the loss overflows.
        It never gets to the place where 0.3 would be safe.
      claims:
        - says: The first step throws it higher up the far wall, where the ceiling is lower still
          holds: "[y 1] < 0 && [loss 1] > [loss 0] && [ceiling 1] < [ceiling 0]"
        - says: At step 5 the loss overflows
          holds: "[loss 5] > 1e308 && [loss 4] < 1e308"
        - says: the place where 0.3 would be safe
          holds: "[start=-0.5 0.2: loss] < 1e-9"

  - title: Start gently
    set:
      lr: {kind: points, points: [{at: 0, value: 0.3}, {at: 15, value: 0.3}]}
      race: [{name: Yours, lead: true}, {name: Safe constant, lr: 0.04}]
    ceiling: true
    text: |
      The rate now has two handles. **Drag** the first one, at step 0, down until the run survives.
    result:
      set:
        lr: {kind: points, points: [{at: 0, value: 0.01}, {at: 15, value: 0.3}]}
      ceiling: true
      text: |
        That is a **warm-up**. The small first steps lead to flatter ground, the ceiling lifts, and the rate rises behind
        it. The loss ends over a billion times lower than under the safe constant rate.
      claims:
        - says: the ceiling lifts, and the rate rises behind it
          holds: "[ceiling 0] > [rate 0] && [ceiling 5] > [rate 5] && [ceiling 15] > [rate 15] && [ceiling 15] > 5 * [ceiling 0]"
        - says: over a billion times lower than under the safe constant rate
          holds: "[loss] < 1e-9 * [Safe constant: loss]"

  - title: On real data
    set:
      data: {source: fashion-mnist}
      model: {kind: mlp, hidden: [256, 128], formula: null, start: null}
      steps: 200
      optimizer: {kind: adam}
      lr: {kind: cosine, peak: 0.03}
    show: train
    text: |
      This network starts Adam at a high rate. In the first ten steps, its loss leaps to over five times where it began.

      A warm-up of 60 steps would spend nearly a third of the run getting up to that rate. Would that pay?
    claims:
      - says: In the first ten steps, its loss leaps to over five times where it began
        holds: "[highest 0 10] > 5 * [loss 0]"
    choices:
      - No. The run recovers, and the lost time counts.
      - Yes. The run ends lower.
    answer: 2
    result:
      set:
        lr: {kind: cosine, peak: 0.03, warmup: 60}
      runs: [{name: No warm-up, set: {lr: {kind: cosine, peak: 0.03}}}]
      text: |
        With the warm-up the leap is gone, and the validation loss ends lower.

        **Drag** the peak's handle to the left, to shorten the warm-up. Even 20 steps prevent most of the leap.
      claims:
        - says: the leap is gone
          holds: "[highest] < 1.05 * [loss 0]"
        - says: the validation loss ends lower
          holds: "[val_loss] < 0.97 * [No warm-up: val_loss]"
        - says: Even 20 steps prevent most of the leap
          holds: "[lr.warmup=20: highest] < 2 * [loss 0]"
