<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.lrlab.lrlab</id>
  <name>lrlab</name>
  <summary>Explore learning rate and momentum on a real model</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-or-later</project_license>
  <description>
    <p>
      Drag a learning-rate schedule, watch a real model's loss under it, and export the same numbers to your
      training code.
    </p>
    <ul>
      <li>Find a rate for your own data or PyTorch model</li>
      <li>Design schedules for rate, momentum and decay, for each group of layers</li>
      <li>Race optimizers over a surface, and teach with lessons</li>
      <li>Export to PyTorch, Transformers, Keras, optax and others</li>
    </ul>
  </description>
  <launchable type="desktop-id">lrlab.desktop</launchable>
  <provides>
    <binary>lrlab</binary>
    <binary>lrlab-cli</binary>
    <mediatype>application/x-lrlab-project+json</mediatype>
  </provides>
  <requires>
    <display_length compare="ge">720</display_length>
  </requires>
  <content_rating type="oars-1.1"/>
</component>
