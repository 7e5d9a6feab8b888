#include "stimuli/image_io.h"

#include <fmt/format.h>

#include <csetjmp>
#include <cstdio>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

#include "study/error.h"
#include "study/files.h"

// libjpeg's headers need those above, and each other in this order.
// clang-format off
#include <jpeglib.h>
#include <jerror.h>
// clang-format on

namespace firstsweep {
namespace {

struct TooManyPixels {
  int rows;
  int columns;
};

// OpenCV cannot report a file's size without decoding it, and a tiny file can claim gigabytes. But
// it asks for the memory right after reading the header, so that is where the limit stands.
class BoundedAllocator : public cv::MatAllocator {
 public:
  static inline thread_local bool decoding = false;

  cv::UMatData* allocate(int dims, const int* sizes, int type, void* data, std::size_t* step,
                         cv::AccessFlag flags, cv::UMatUsageFlags usage) const override {
    if (decoding && dims == 2 && std::int64_t{sizes[0]} * sizes[1] > kMaxImagePixels) {
      throw TooManyPixels{sizes[0], sizes[1]};
    }
    return cv::Mat::getStdAllocator()->allocate(dims, sizes, type, data, step, flags, usage);
  }
  bool allocate(cv::UMatData* data, cv::AccessFlag flags, cv::UMatUsageFlags usage) const override {
    return cv::Mat::getStdAllocator()->allocate(data, flags, usage);
  }
  void deallocate(cv::UMatData* data) const override {
    cv::Mat::getStdAllocator()->deallocate(data);
  }
};

[[maybe_unused]] const bool kAllocatorInstalled = [] {
  static BoundedAllocator allocator;
  cv::Mat::setDefaultAllocator(&allocator);
  return true;
}();

// libjpeg fills what it cannot decode with grey and only warns, and OpenCV ignores the warning.
bool JpegIsWhole(std::string_view bytes) {
  struct Check {
    jpeg_decompress_struct decoder;
    jpeg_error_mgr errors;
    std::jmp_buf abandon;
  } check{};
  check.decoder.err = jpeg_std_error(&check.errors);
  check.errors.error_exit = [](j_common_ptr self) {
    std::longjmp(reinterpret_cast<Check*>(self)->abandon, 1);
  };
  check.errors.emit_message = [](j_common_ptr self, int level) {
    const int code = self->err->msg_code;
    if (level < 0 && (code == JWRN_JPEG_EOF || code == JWRN_HIT_MARKER ||
                      code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC)) {
      self->err->error_exit(self);
    }
  };
  jpeg_create_decompress(&check.decoder);
  if (setjmp(check.abandon) != 0) {
    jpeg_destroy_decompress(&check.decoder);
    return false;
  }
  jpeg_mem_src(&check.decoder, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
  jpeg_read_header(&check.decoder, TRUE);
  check.decoder.scale_denom = 8;
  jpeg_start_decompress(&check.decoder);
  JSAMPARRAY row = check.decoder.mem->alloc_sarray(reinterpret_cast<j_common_ptr>(&check.decoder),
                                                   JPOOL_IMAGE, 4 * check.decoder.output_width, 1);
  while (check.decoder.output_scanline < check.decoder.output_height) {
    jpeg_read_scanlines(&check.decoder, row, 1);
  }
  jpeg_destroy_decompress(&check.decoder);
  return true;
}

cv::Mat DecodeWithinLimit(std::string_view bytes, int flags, std::string_view name) {
  cv::Mat picture;
  BoundedAllocator::decoding = true;
  try {
    picture = cv::imdecode(cv::_InputArray(reinterpret_cast<const unsigned char*>(bytes.data()),
                                           static_cast<int>(bytes.size())),
                           flags);
  } catch (const TooManyPixels& size) {
    BoundedAllocator::decoding = false;
    throw InputError(fmt::format("{}: is {} x {} pixels, over the limit of {} million. Shrink it.",
                                 name, size.columns, size.rows, kMaxImagePixels / 1'000'000));
  } catch (const cv::Exception&) {
    picture.release();
  }
  BoundedAllocator::decoding = false;
  return picture;
}

cv::Mat FlattenToGrey(cv::Mat picture) {
  if (picture.depth() != CV_8U) {
    picture.convertTo(picture, CV_8U, picture.depth() == CV_16U ? 1.0 / 257 : 255.0);
  }
  if (picture.channels() == 1) return picture;
  cv::Mat grey;
  cv::cvtColor(picture, grey, cv::COLOR_BGR2GRAY);
  if (picture.channels() == 4) {
    cv::Mat alpha;
    cv::extractChannel(picture, alpha, 3);
    alpha.convertTo(alpha, CV_32F, 1.0 / 255);
    cv::blendLinear(grey, cv::Mat(grey.size(), CV_8U, cv::Scalar(kMidGrey)), alpha, 1 - alpha,
                    grey);
  }
  return grey;
}

}  // namespace

cv::Mat LoadGreyImage(const std::filesystem::path& file) {
  return DecodeGreyImage(ReadFile(file), file.string());
}

cv::Mat DecodeGreyImage(std::string_view bytes, std::string_view name) {
  // IMREAD_UNCHANGED keeps alpha but skips the EXIF rotation, which the other modes apply.
  const bool jpeg = bytes.starts_with("\xFF\xD8");
  cv::Mat picture =
      DecodeWithinLimit(bytes, jpeg ? cv::IMREAD_GRAYSCALE : cv::IMREAD_UNCHANGED, name);
  if (!jpeg && picture.channels() != 4 && bytes.find("eXIf") != std::string_view::npos) {
    picture = DecodeWithinLimit(bytes, cv::IMREAD_ANYDEPTH | cv::IMREAD_ANYCOLOR, name);
  }
  if (picture.empty() || picture.channels() == 2 || (jpeg && !JpegIsWhole(bytes))) {
    throw InputError(fmt::format(
        "{}: is truncated, damaged, or no JPEG, PNG, TIFF, BMP, WebP or PNM image. Copy or convert "
        "it again, or take it out of the folder.",
        name));
  }
  return FlattenToGrey(picture);
}

std::string EncodePng(const cv::Mat& picture) {
  std::vector<unsigned char> bytes;
  cv::imencode(".png", picture, bytes);
  return {bytes.begin(), bytes.end()};
}

}  // namespace firstsweep
