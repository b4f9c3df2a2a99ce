<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/clscope/kernels">
    <file>gather.clh</file>
    <file>vector.clh</file>
    <file>elementwise/add.cl</file>
    <file>elementwise/transpose-naive.cl</file>
    <file>elementwise/transpose-tiled.cl</file>
    <file>invert/augment.clh</file>
    <file>invert/blocked-lu.cl</file>
    <file>invert/gauss-jordan.cl</file>
    <file>invert/largest.clh</file>
    <file>multiply/coalesced.cl</file>
    <file>multiply/naive.cl</file>
    <file>multiply/tiled.cl</file>
    <file>multiply/tuned-cpu.cl</file>
    <file>multiply/tuned-gpu.cl</file>
    <file>reduce/atomic.cl</file>
    <file>reduce/combine.clh</file>
    <file>reduce/compensated.cl</file>
    <file>reduce/fold.clh</file>
    <file>reduce/interleaved.cl</file>
    <file>reduce/locate.clh</file>
    <file>reduce/sequential.cl</file>
    <file>reduce/serial.cl</file>
    <file>reduce/two-stage.cl</file>
  </gresource>
</gresources>
