<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/clscope/export">
    <file>host.c.in</file>
    <file>host.py.in</file>
  </gresource>
</gresources>
