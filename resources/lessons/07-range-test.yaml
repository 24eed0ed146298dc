lrlab_lesson: 1
title: Reading a range test
summary: One short run at ever higher rates shows where the good ones lie.
project:
  data: {source: fashion-mnist}
  model: {kind: mlp, hidden: [64, 32]}
  steps: 600
  optimizer: {kind: adamw}
  lr: {kind: one_cycle, peak: 1.0e-4}
  momentum: {kind: mirror}
pages:
  - title: How do you find a rate without guessing?
    text: |
      This network's peak rate of 0.0001 is a guess, and it ends with a validation loss above 0.7.

      A **range test**, after Leslie Smith, is a short run whose rate rises at every step, from tiny to huge.
      What will its loss look like, drawn against the rate?
    claims:
      - says: it ends with a validation loss above 0.7
        holds: "[val_loss] > 0.7"
    choices:
      - It falls all the way.
      - It is flat, then falls, then climbs.
      - It falls at once, and is then flat.
    answer: 2
    result:
      show: range finder
      find_rate: true
      text: |
        Up to 0.0001 the steps are too short to matter, and the curve is flat. Then it falls. Its bottom lies between
        0.003 and 0.03. Beyond that the steps undo what was learned, and it climbs.

        The small named marks are fastai's four rules of thumb for choosing a rate from such a curve.
      claims:
        - says: Up to 0.0001 the steps are too short to matter, and the curve is flat
          holds: "[sweep_loss 1e-4] > 0.97 * [sweep_loss 1e-6]"
        - says: Then it falls. Its bottom lies between 0.003 and 0.03
          holds: "[sweep_loss 0.005] < 0.7 * [sweep_loss 1e-6] && [sweep_bottom] > 0.003 && [sweep_bottom] < 0.03"
        - says: and it climbs
          holds: "[sweep_loss 0.3] > 1.5 * [sweep_loss 0.01]"

  - title: Try some peaks
    show: range finder
    find_rate: true
    text: |
      The dashed line is your design's peak. **Drag** it along the curve, and read each result on the card at the right.

      Try the flat part, the slope, the bottom and the climb. How much does a wrong choice cost?
    result:
      show: range finder
      set:
        lr: {kind: one_cycle, peak: 0.007}
      runs:
        - {name: Flat part, set: {lr: {kind: one_cycle, peak: 1.0e-4}}}
        - {name: Slope, set: {lr: {kind: one_cycle, peak: 0.001}}}
        - {name: Climb, set: {lr: {kind: one_cycle, peak: 0.1}}}
      text: |
        Here a peak of 0.007, near the bottom, is the best of the four. The slope is a little worse and the flat part
        much worse. On the climb, the network gets most images wrong.

        lrlab does not trust the curve alone. It tries short runs of your schedule too, and suggests a peak within a
        factor of two of 0.007.
      claims:
        - says: a peak of 0.007, near the bottom, is the best of the four
          holds: "[val_loss] < min([Flat part: val_loss], [Slope: val_loss], [Climb: val_loss]) && abs(log([sweep_bottom] / 0.007)) < log(2)"
        - says: The slope is a little worse and the flat part much worse
          holds: "[Slope: val_loss] < 1.25 * [val_loss] && [Flat part: val_loss] > 1.7 * [val_loss]"
        - says: On the climb, the network gets most images wrong
          holds: "[Climb: accuracy] < 0.5"
        - says: suggests a peak within a factor of two of 0.007
          holds: "abs(log([lr=1e-4: suggestion] / 0.007)) < log(2)"

  - title: Does the answer carry over?
    set:
      lr: {kind: one_cycle, peak: 0.007}
    show: range finder
    find_rate: true
    text: |
      That curve was AdamW's. We keep the network and the data, and change to plain SGD. Where will the good rates be?
    choices: [In the same place., Much lower., Much higher.]
    answer: 3
    result:
      set: {optimizer: {kind: sgd}, momentum: null}
      find_rate: true
      text: |
        The suggested peak is over twenty times as high, and at 0.007 SGD ends with a validation loss above 1. A rate
        belongs to an optimizer as much as to a problem, so test again when you change either.
      claims:
        - says: The suggested peak is over twenty times as high
          holds: "[suggestion] > 20 * 0.007"
        - says: at 0.007 SGD ends with a validation loss above 1
          holds: "[val_loss] > 1"
