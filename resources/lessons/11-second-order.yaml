lrlab_lesson: 1
title: First against second order
summary: Knowing the curvature saves steps. See how far that holds, and what noise does to it.
project:
  model: {kind: surface, name: rosenbrock}
  steps: 60
  optimizer: {kind: trust_ncg}
  lr: 1
  race:
    - {name: Newton-CG, lead: true}
    - {name: SGD + momentum, lr: 0.0016, momentum: 0.9}
    - {name: Adam, optimizer: {kind: adam}, lr: 1.5}
pages:
  - title: What if it knew the curvature?
    set:
      model: {name: bowl, condition: 100}
      lr: 0.018
      optimizer: {kind: sgd}
      race: null
    text: |
      A first-order method knows only the slope, and in this ravine SGD has not arrived after 60 steps.

      **Newton's method** knows the curvature too. It fits a bowl to the ground and heads for that bowl's bottom. How many
      steps will it need here?
    claims:
      - says: SGD has not arrived after 60 steps
        holds: "[x] < -1"
    choices: [One or two., About ten., As many as SGD.]
    answer: 1
    result:
      set:
        optimizer: {kind: trust_ncg, initial_radius: 10}
        lr: 1
        race: [{name: Newton-CG, lead: true}, {name: SGD, lr: 0.018}]
      text: |
        Two. An exact Newton step would take one, but Newton-CG solves for its step only roughly.

        **Drag** the **condition** slider. From 1 to 1,000, it never needs more than six.
      claims:
        - says: Two.
          holds: "[steps_to 1e-12] == 2"
        - says: From 1 to 1,000, it never needs more than six
          holds: >
            max([condition=1: steps_to 1e-12], [condition=1.1: steps_to 1e-12], [condition=1.4: steps_to 1e-12],
            [condition=1.8: steps_to 1e-12], [condition=2: steps_to 1e-12], [condition=2.2: steps_to 1e-12],
            [condition=2.5: steps_to 1e-12], [condition=2.8: steps_to 1e-12], [condition=3.2: steps_to 1e-12],
            [condition=10: steps_to 1e-12], [condition=1000: steps_to 1e-12]) <= 6

  - title: How far can the bowl be trusted?
    text: |
      Rosenbrock's valley bends, so a fitted bowl is right only nearby. Newton-CG keeps within a circle, its **trust
      region**.

      Go back to step 0 and press **+1** a few times. What happens to the circle? Then **drag** the start elsewhere.
    result:
      text: |
        At step 2 the loss falls as predicted, and the circle doubles. At step 4 the move would climb the wall, so it is
        refused and the circle shrinks to a quarter.

        Newton-CG has the loss under a millionth within 40 steps. Neither of the others does in 60, at a rate that was
        picked to suit it.
      claims:
        - says: At step 2 the loss falls as predicted, and the circle doubles
          holds: "[loss 3] < [loss 2] && [radius 3] == 2 * [radius 2]"
        - says: At step 4 the move would climb the wall, so it is refused and the circle shrinks to a quarter
          holds: "[x 5] == [x 4] && [radius 5] == [radius 4] / 4"
        - says: Newton-CG has the loss under a millionth within 40 steps
          holds: "[steps_to 1e-6] <= 40"
        - says: Neither of the others does in 60
          holds: "min([Adam: lowest], [SGD + momentum: lowest]) > 1e-6"

  - title: With small batches
    set:
      model: {name: bowl, condition: 10}
      steps: 200
      race: [{name: Newton-CG, lead: true}, {name: SGD with decay, lr: {kind: linear, peak: 0.1}}]
    text: |
      On a plain bowl, Newton-CG wins easily. Now we add noise to the gradients, as small batches do. Who ends lower?
    claims:
      - says: On a plain bowl, Newton-CG wins easily
        holds: "[steps_to 1e-6] < [SGD with decay: steps_to 1e-6] / 5"
    choices: [Newton-CG., SGD with a decaying rate., They tie.]
    answer: 2
    result:
      set: {model: {noise: 1}}
      text: |
        On average, SGD ends over ten times lower. Newton's step leaps to the bottom of whatever the last batch says, and forgets all
        the batches before. SGD's short steps average many.

        So second-order methods suit problems whose gradient is exact, or nearly so.
      claims:
        - says: SGD ends over ten times lower
          holds: "[SGD with decay: loss 180 200] < [loss 180 200] / 10"
          on_average: true
        - says: leaps to the bottom of whatever the last batch says, and forgets all the batches before
          holds: "abs([loss 100 200] / [start=0 0: loss 100 200] - 1) < 0.2 && [loss 100 200] > 0.5 * (1 + 1/10) / 2"
