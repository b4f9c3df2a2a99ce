<?xml version="1.0" encoding="UTF-8"?>
<schemalist>
  <schema id="org.clscope.Clscope" path="/org/clscope/Clscope/">
    <key name="width" type="i">
      <default>1280</default>
      <summary>The window's width</summary>
    </key>
    <key name="height" type="i">
      <default>800</default>
      <summary>The window's height</summary>
    </key>
    <key name="maximized" type="b">
      <default>false</default>
      <summary>Whether the window is maximized</summary>
    </key>
    <key name="style" type="s">
      <default>'system'</default>
      <summary>The style: system, light or dark</summary>
    </key>
    <key name="device" type="s">
      <default>''</default>
      <summary>The name of the OpenCL device that was chosen last</summary>
    </key>
    <key name="recent" type="as">
      <default>[]</default>
      <summary>The paths of the recent files, the latest first</summary>
    </key>
    <key name="capture-command" type="s">
      <default>''</default>
      <summary>The command that was captured last</summary>
    </key>
    <key name="capture-working-folder" type="s">
      <default>''</default>
      <summary>The folder in which that command ran</summary>
    </key>
  </schema>
</schemalist>
