firstsweep_find(opencv_dnn opencv2/dnn.hpp)
firstsweep_find(svm libsvm/svm.h)

firstsweep_module(model
  WITHOUT hmax
  USES study stimuli statistics hmax
  PRIVATE firstsweep_external::opencv_dnn firstsweep_external::svm)
