<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-matlens">
    <comment>Matlens document</comment>
    <sub-class-of type="application/json"/>
    <icon name="matlens"/>
    <glob pattern="*.matlens"/>
  </mime-type>
</mime-info>
