lrlab_lesson: 1
title: What a cooldown does
summary: A constant rate hides its progress under noise, and a cooldown shows it.
project:
  data: {source: fashion-mnist}
  model: {kind: mlp, hidden: [64, 32]}
  steps: 1500
  validate_every: 50
  optimizer: {kind: adamw}
  lr: 0.006
pages:
  - title: Has the constant rate lost?
    runs: [{name: Cosine, set: {lr: {kind: cosine, peak: 0.006}}}]
    text: |
      Two runs start at the same rate. One keeps it, and the other follows a cosine down to zero.

      The constant rate ends with a clearly higher validation loss. It is tempting to say that it has learned less.
    claims:
      - says: ends with a clearly higher validation loss
        holds: "[val_loss] > 1.06 * [Cosine: val_loss]"

  - title: Cool it down
    text: |
      We keep the constant run as it is for 1,200 steps, and let the rate fall to zero over the last 300. Where does it end?
    choices:
      - Near the constant run.
      - Halfway between the two.
      - As low as the cosine, or lower.
    answer: 3
    result:
      set:
        lr: {kind: wsd, peak: 0.006, decay: 300}
      runs:
        - {name: Constant, set: {lr: 0.006}}
        - {name: Cosine, set: {lr: {kind: cosine, peak: 0.006}}}
      text: |
        The loss drops as the rate does, and the run ends about as low as the cosine, or lower.

        So the constant run had not learned less. It only looked worse. **Drag** the start of the cooldown to see how short it may be.
      claims:
        - says: The loss drops as the rate does
          holds: "[val_loss] < 0.94 * [Constant: val_loss]"
        - says: about as low as the cosine, or lower
          holds: "[val_loss] < 1.01 * [Cosine: val_loss]"
          on_average: true

  - title: Was the drop learning?
    text: |
      Now the rate falls to a tenth at step 900, and goes back up at step 1,200. What does the loss do then?
    choices:
      - It keeps what it gained.
      - It goes back up, to about where the constant run is.
      - It blows up.
    answer: 2
    result:
      set:
        lr: {kind: points, points: [{at: 0, value: 0.006, shape: hold}, {at: 900, value: 0.0006, shape: hold}, {at: 1200, value: 0.006}]}
      runs: [{name: Constant, set: {lr: 0.006}}]
      text: |
        The loss is lower while the rate is, and then it is back with the constant run. The drop was only lent.

        Each batch pushes the weights a little the wrong way, by an amount that goes with the rate. That jitter adds to
        the loss, and it dies down soon after the rate falls.
      claims:
        - says: The loss is lower while the rate is
          holds: "[loss 1000 1200] < 0.92 * [Constant: loss 1000 1200]"
        - says: it is back with the constant run
          holds: "abs([loss 1300 1500] / [Constant: loss 1300 1500] - 1) < 0.04"
          on_average: true

  - title: Why not stay low?
    text: |
      A low rate has little jitter. Suppose that we use a tenth of the rate from the start. How does that end beside the
      run that stayed high and cooled down?
    choices: [Lower., The same., Higher.]
    answer: 3
    result:
      set:
        lr: 0.0006
      runs:
        - {name: Cooled, set: {lr: {kind: wsd, peak: 0.006, decay: 300}}}
        - {name: Low and cooled, set: {lr: {kind: wsd, peak: 0.0006, decay: 300}}}
      text: |
        It ends well above the cooled run, and a cooldown of its own gains little.

        A loss has two parts. One falls with the distance that the run has come, which a high rate covers sooner. The other
        is the jitter, which a cooldown removes. So compare runs only after both have cooled down. The **Forecast** tab fits
        these two parts to your own runs, and says what a cooldown would gain before you pay for it.
      claims:
        - says: It ends well above the cooled run
          holds: "[val_loss] > 1.1 * [Cooled: val_loss]"
        - says: a cooldown of its own gains little
          holds: "[val_loss] < 1.04 * [Low and cooled: val_loss]"
          on_average: true
