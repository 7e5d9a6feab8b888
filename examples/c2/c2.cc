// usage: c2 PROTOTYPE_FOLDER IMAGE
#include <model/hmax/c2.h>
#include <stimuli/image_io.h>

#include <iostream>

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  if (argc != 3) return 2;
  const firstsweep::C1Layer c1;
  const firstsweep::C2Layer c2(firstsweep::ReadPrototypes(argv[1]));
  const cv::Mat picture = c1.Prepare(firstsweep::LoadGreyImage(argv[2]), argv[2]);
  for (const float value : c2.Compute(c1.Compute(picture))) std::cout << value << '\n';
}
