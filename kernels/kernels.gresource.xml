<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/clscope/kernels">
  </gresource>
</gresources>
