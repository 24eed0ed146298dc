<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-lrlab-project+json">
    <comment>lrlab project</comment>
    <sub-class-of type="application/json"/>
    <icon name="lrlab"/>
    <glob pattern="*.lrlab"/>
    <!-- Below JSON's own weight, so that such a file is a project only if it begins as one. -->
    <glob pattern="*.json" weight="40"/>
    <magic priority="80">
      <match type="string" offset="1:256" value="&quot;lrlab&quot;: 1"/>
      <match type="string" offset="1:256" value="&quot;lrlab&quot;:1"/>
    </magic>
  </mime-type>
</mime-info>
