<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/clscope/views">
    <file>cls-board-view.ui</file>
    <file>cls-buffer-pane.ui</file>
    <file>cls-launch-grid.ui</file>
    <file>cls-pane.ui</file>
    <file>cls-prompt.ui</file>
    <file>cls-scrubber.ui</file>
    <file>cls-selection-panel.ui</file>
    <file>views.css</file>
  </gresource>
</gresources>
