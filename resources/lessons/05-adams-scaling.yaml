lrlab_lesson: 1
title: Adam's scaling
summary: Adam gives each weight its own rate. See what that fixes, and what it cannot.
project:
  model: {kind: surface, name: bowl, condition: 100}
  steps: 100
  lr: 0.018
pages:
  - title: What if each weight had its own rate?
    text: |
      In this ravine, the first gradient is 4 along x and 150 along y. SGD's first step is therefore almost straight
      down.

      **Adam** divides each weight's gradient by that gradient's own recent size. Which way will its first step go?
    claims:
      - says: the first gradient is 4 along x and 150 along y
        holds: "abs(([x 1] - [x 0]) / 0.018 - 4) < 1e-9 && abs(([y 0] - [y 1]) / 0.018 - 150) < 1e-9"
    choices:
      - Almost straight down, as SGD's.
      - Diagonally, as far along x as along y.
      - Straight at the bottom.
    answer: 2
    result:
      set: &adam
        optimizer: {kind: adam}
        lr: 0.1
        race: [{name: Adam, lead: true}, {name: SGD, lr: 0.018}]
      text: |
        Both weights move by 0.1, which is just the rate. A gradient divided by its own size is 1 or −1, however steep
        the slope.

        Go back to step 0 to see the numbers. The ellipse shows how far each axis moves for the same gradient.
      claims:
        - says: Both weights move by 0.1, which is just the rate
          holds: "abs([x 1] - [x 0] - 0.1) < 1e-6 && abs([y 0] - [y 1] - 0.1) < 1e-6"

  - title: Steepen the walls
    set: *adam
    text: |
      **Drag** the **condition** slider above the map, from 100 down to 1 and up to 1,000. Watch both paths.
    result:
      set: {model: {condition: 1000}}
      text: |
        SGD blows up once the condition passes 111. Adam's path does not change at all. Steeper walls multiply y's
        gradient and its recent size alike, and the two cancel.
      claims:
        - says: SGD blows up once the condition passes 111
          holds: "abs([SGD, condition=110: y]) < [y 0] && abs([SGD, condition=112: y]) > [y 0] && [SGD: loss] > 1e30"
        - says: Adam's path does not change at all
          holds: "abs([y 30] - [condition=1: y 30]) + abs([x] - [condition=1: x]) + abs([y] - [condition=100: y]) < 1e-6"

  - title: Turn the ravine
    set:
      <<: *adam
      model: {start: [-2.5, 0.5]}
    text: |
      Adam ends well below SGD here. Now we turn the ravine by 45°, and its start with it. The problem is the same; only
      the axes differ. Who will notice?
    claims:
      - says: Adam ends well below SGD here
        holds: "[loss] < [SGD: loss] / 10"
    choices: [Neither., Only SGD., Only Adam.]
    answer: 3
    result:
      set: {model: {angle: 45, start: [-2.12132, -1.41421]}}
      text: |
        SGD's losses are just as before, but Adam ends over ten times higher than it did.

        Adam scales each *weight*, and not each *direction*. Both weights now feel the steep walls, so it slows both, and
        the floor with them.
      claims:
        - says: SGD's losses are just as before
          holds: "abs([SGD: loss] / [SGD, angle=0, start=-2.5 0.5: loss] - 1) < 1e-4"
        - says: Adam ends over ten times higher than it did
          holds: "[loss] > 10 * [angle=0, start=-2.5 0.5: loss]"
        - says: it slows both, and the floor with them
          holds: "[x 30]^2 + [y 30]^2 > 4 * ([angle=0, start=-2.5 0.5: x 30]^2 + [angle=0, start=-2.5 0.5: y 30]^2)"

  - title: Across a plateau
    set:
      model: {name: plateau, condition: null}
      lr: 0.4
    text: |
      Far from this pit, the ground hardly slopes. SGD, at nearly the highest rate that the pit allows, has barely left
      the start after 100 steps. How will Adam do at 0.1?
    claims:
      - says: at nearly the highest rate that the pit allows
        holds: "[start=0.1 0.1: loss] < 1e-9 && [lr=0.55, start=0.1 0.1: loss] > 0.01"
      - says: has barely left the start after 100 steps
        holds: "[x] < -3"
    choices: [Worse; its rate is lower., The same., It reaches the pit.]
    answer: 3
    result:
      set:
        optimizer: {kind: adam}
        lr: 0.1
        race: [{name: Adam, lead: true}, {name: SGD, lr: 0.4}]
      text: |
        It is in the pit within 30 steps. The same division that tames a huge gradient lifts a tiny one, so on the plain
        Adam still moves about 0.1 a step.
      claims:
        - says: It is in the pit within 30 steps
          holds: "[lowest 0 30] < 0.3"
        - says: on the plain Adam still moves about 0.1 a step
          holds: "abs(([x 10] - [x 0]) / 10 - 0.1) < 0.01"
