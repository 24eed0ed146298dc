lrlab_lesson: 1
title: One-cycle against a constant rate
summary: A fair contest, with each schedule at its own best rate.
project:
  data: {source: fashion-mnist}
  model: {kind: mlp, hidden: [64, 32]}
  steps: 600
  lr: 0.0125
  momentum: 0.9
pages:
  - title: Does the shape of the schedule matter?
    text: |
      A comparison is fair only if each side is tuned. So first find the best **constant** rate.

      **Drag** the rate, and watch the validation loss on the card at the right. **Pin** keeps a run to compare with.
    result:
      set: {lr: 0.025}
      runs:
        - {name: Constant 0.00625, set: {lr: 0.00625}}
        - {name: Constant 0.0125, set: {lr: 0.0125}}
        - {name: Constant 0.05, set: {lr: 0.05}}
        - {name: Constant 0.1, set: {lr: 0.1}}
      text: |
        Averaged over five seeds, 0.0125 and 0.025 tie for the best, with a validation loss just under 0.5. The current
        design has 0.025. A single run is noisy, so on your screen one of the two looks better.
      claims:
        - says: Averaged over five seeds, 0.0125 and 0.025 tie for the best
          holds: >
            abs([val_loss] / [lr=0.0125: val_loss] - 1) < 0.03 &&
            max([val_loss], [lr=0.0125: val_loss]) < min([lr=0.00625: val_loss], [lr=0.05: val_loss], [lr=0.1: val_loss])
          on_average: true
        - says: a validation loss just under 0.5
          holds: "abs([val_loss] - 0.47) < 0.03"
          on_average: true

  - title: Up, and then down
    set: {lr: 0.025}
    text: |
      A **one-cycle** schedule rises to a peak, comes back, and ends very low. Where will its best peak lie?
    choices:
      - Below the best constant rate, to be safe.
      - Above it.
    answer: 2
    result:
      set:
        lr: {kind: one_cycle, peak: 0.05}
      runs:
        - {name: Peak 0.0125, set: {lr: {kind: one_cycle, peak: 0.0125}}}
        - {name: Peak 0.025, set: {lr: {kind: one_cycle, peak: 0.025}}}
        - {name: Peak 0.1, set: {lr: {kind: one_cycle, peak: 0.1}}}
        - {name: Constant 0.1, set: {lr: 0.1}}
      text: |
        On average the best of these peaks is 0.05, above both of the best constant rates. It can afford that, since it does not
        have to end there. At a peak of 0.1 it still does well, and ends at least a fifth lower than a constant 0.1.
      claims:
        - says: On average the best of these peaks is 0.05
          holds: "[val_loss] < min([lr=0.0125: val_loss], [lr=0.025: val_loss], [lr=0.1: val_loss])"
          on_average: true
        - says: At a peak of 0.1 it still does well
          holds: "[lr=0.1: val_loss] < 1.1 * [val_loss]"
        - says: ends at least a fifth lower than a constant 0.1
          holds: "[Peak 0.1: val_loss] < 0.8 * [Constant 0.1: val_loss]"

  - title: Best against best
    set: {lr: 0.025}
    text: |
      Now the constant 0.025 meets the one-cycle with a peak of 0.05. Each has 600 steps. Which ends with the lower
      validation loss?
    choices: [The constant rate., The one-cycle., They tie.]
    answer: 2
    result:
      set:
        lr: {kind: one_cycle, peak: 0.05}
      runs: [{name: Best constant, set: {lr: 0.025}}]
      text: |
        The one-cycle wins under each of five seeds, by over 5% on average. Yet halfway through, its training loss is
        the higher one. It takes the lead only as its rate comes down, so do not judge a schedule before its end.

        To check, right-click a run and choose **Repeat Over Seeds**.
      claims:
        - says: The one-cycle wins under each of five seeds
          holds: "[val_loss] < [Best constant: val_loss]"
        - says: by over 5% on average
          holds: "[val_loss] < 0.95 * min([Best constant: val_loss], [Best constant, lr=0.0125: val_loss])"
          on_average: true
        - says: halfway through, its training loss is the higher one
          holds: "[loss 250 350] > [Best constant: loss 250 350]"
        - says: It takes the lead only as its rate comes down
          holds: "[loss 0 350] > [Best constant: loss 0 350] && [loss 500 599] < [Best constant: loss 500 599]"
