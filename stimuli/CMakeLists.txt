firstsweep_module(stimuli
  USES study
  PUBLIC firstsweep_external::opencv_core firstsweep_external::opencv_imgproc
  PRIVATE JPEG::JPEG PNG::PNG firstsweep_external::GraphicsMagick++
          firstsweep_external::GraphicsMagick)
