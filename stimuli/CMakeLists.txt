firstsweep_module(stimuli
  USES study
  PUBLIC firstsweep_external::opencv_core firstsweep_external::opencv_imgproc
         firstsweep_external::opencv_imgcodecs
  PRIVATE JPEG::JPEG)
