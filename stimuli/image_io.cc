#include "stimuli/image_io.h"

#include <Magick++.h>
#include <fmt/format.h>
#include <png.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <mutex>
#include <opencv2/imgproc.hpp>

#include "stimuli/jpeg.h"
#include "study/error.h"
#include "study/files.h"
#include "study/table.h"

namespace firstsweep {
namespace {

// GraphicsMagick knows many more, and some of those run programs or read other files.
constexpr auto kRasterFormats =
    std::to_array<std::string_view>({"PNG", "TIFF", "BMP", "WEBP", "PBM", "PGM", "PPM"});

constexpr const char* kOrientationTag = "EXIF:Orientation";

void PrepareMagick() {
  static std::once_flag prepared;
  std::call_once(prepared, [] {
    MagickLib::InitializeMagickEx(nullptr, MAGICK_OPT_NO_SIGNAL_HANDER, nullptr);
    SetMagickResourceLimit(MagickLib::PixelsResource, kMaxImagePixels);
    SetMagickResourceLimit(MagickLib::DiskResource, 0);
  });
  // OpenMP keeps this number for each thread.
  SetMagickResourceLimit(MagickLib::ThreadsResource, 1);
}

// A tag of an EXIF block or a TIFF file, which have one layout; 0 if it is absent.
int TagValue(std::string_view tags, const char* name) {
  const std::string exif = std::string("Exif\0\0", tags.starts_with("Exif") ? 0 : 6).append(tags);
  Magick::Image holder;
  holder.profile("EXIF", Magick::Blob(exif.data(), exif.size()));
  return static_cast<int>(ParseNumber(holder.attribute(name).substr(0, 1)).value_or(0));
}

Magick::Image ReadRaster(std::string_view bytes) {
  std::array<char, MaxTextExtent> format{};
  MagickLib::GetMagickFileFormat(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(),
                                 format.data(), format.size(), nullptr);
  if (std::ranges::count(kRasterFormats, format.data()) == 0) throw Magick::Error("other format");
  Magick::Image image;
  image.subRange(1);
  // libtiff only warns of data that is missing, and makes it up.
  image.defineValue("tiff", "report-warnings", "true");
  try {
    image.read(Magick::Blob(bytes.data(), bytes.size()));
  } catch (const Magick::WarningCoder& warning) {
    // All others are about metadata, such as a camera's own tags.
    for (const char* damage : {"IO error", "(JPEGLib)", "(Fax", "Decode)"}) {
      if (std::strstr(warning.what(), damage) != nullptr) throw;
    }
  }
  return image;
}

// GraphicsMagick 1.3.40 takes signed samples for unsigned, clips floating-point ones to 0 to 1,
// converts Lab wrongly, and undoes premultiplied alpha only for RGB.
bool IsMisreadTiff(Magick::Image& image, std::string_view bytes) {
  constexpr const char* kSampleFormat = "EXIF:#0153";
  constexpr const char* kColourModel = "EXIF:#0106";
  return image.magick() == "TIFF" &&
         (TagValue(bytes, kSampleFormat) > 1 || image.colorSpace() == Magick::LABColorspace ||
          (image.attribute("alpha") == "Associated" && TagValue(bytes, kColourModel) != 2));
}

// GraphicsMagick finds the orientation by itself only in TIFF.
int OrientationOf(const Magick::Image& image, std::string_view bytes) {
  const bool png = image.magick() == "PNG";
  if (!png && image.magick() != "WEBP") return image.orientation();
  const std::size_t chunk = png ? bytes.find("eXIf") : bytes.rfind("EXIF");
  if (chunk == std::string_view::npos || chunk + 8 > bytes.size()) return 0;
  return TagValue(bytes.substr(chunk + (png ? 4 : 8)), kOrientationTag);
}

// From 5 on, the stored rows are the picture's columns.
cv::Mat Upright(cv::Mat picture, int orientation) {
  if (orientation < 2 || orientation > 8) return picture;
  if (orientation >= 5) picture = picture.t();
  if (orientation % 4 >= 2) cv::flip(picture, picture, 1);
  if (orientation % 4 == 3 || orientation % 4 == 0) cv::flip(picture, picture, 0);
  return picture;
}

cv::Mat FlattenToGrey(Magick::Image& image) {
  static_assert(QuantumDepth == 16 && offsetof(Magick::PixelPacket, red) == 4,
                "BGR, then transparency");
  image.colorSpace(Magick::RGBColorspace);
  cv::Mat picture(cv::Size(image.columns(), image.rows()), CV_16UC4,
                  image.getPixels(0, 0, image.columns(), image.rows()));
  picture.convertTo(picture, CV_8U, 1.0 / 257);
  cv::Mat grey;
  cv::cvtColor(picture, grey, cv::COLOR_BGRA2GRAY);
  // A TIFF can hold further channels that are no alpha.
  if (!image.matte() || image.attribute("alpha") == "Unspecified") return grey;
  cv::Mat clear;
  cv::extractChannel(picture, clear, 3);
  // Many programs leave the fourth byte of a BMP's pixels 0.
  if (image.magick() == "BMP" && cv::countNonZero(clear < 255) == 0) return grey;
  clear.convertTo(clear, CV_32F, 1.0 / 255);
  cv::blendLinear(grey, cv::Mat1b(grey.size(), kMidGrey), 1 - clear, clear, grey);
  return grey;
}

[[noreturn]] void RefusePicture(std::string_view name, bool too_large) {
  if (too_large) {
    throw InputError(fmt::format("{}: is over the limit of {} million pixels. Shrink it.", name,
                                 kMaxImagePixels / 1'000'000));
  }
  throw InputError(
      fmt::format("{}: is truncated, damaged, or no JPEG, PNG, TIFF, BMP, WebP or PNM image. Copy "
                  "or convert it again, or take it out of the folder.",
                  name));
}

}  // namespace

cv::Mat LoadGreyImage(const std::filesystem::path& file) {
  return DecodeGreyImage(ReadFile(file), file.string());
}

cv::Mat DecodeGreyImage(std::string_view bytes, std::string_view name) {
  PrepareMagick();
  try {
    if (bytes.starts_with("\xFF\xD8")) {
      const JpegPicture jpeg = ReadJpeg(bytes, kMaxImagePixels);
      if (jpeg.grey.empty()) RefusePicture(name, jpeg.pixels > kMaxImagePixels);
      return Upright(jpeg.grey, jpeg.exif.empty() ? 0 : TagValue(jpeg.exif, kOrientationTag));
    }
    Magick::Image image = ReadRaster(bytes);
    if (IsMisreadTiff(image, bytes)) {
      throw InputError(
          fmt::format("{}: has signed or floating-point samples, Lab colours, or premultiplied "
                      "alpha without RGB. Save it as PNG.",
                      name));
    }
    const int orientation = OrientationOf(image, bytes);
    return Upright(FlattenToGrey(image), orientation);
  } catch (const Magick::Exception& error) {
    RefusePicture(name, std::strstr(error.what(), " limit") != nullptr);
  }
}

std::string EncodePng(const cv::Mat& picture) {
  struct Writer {
    png_structp png = png_create_write_struct(
        PNG_LIBPNG_VER_STRING, nullptr,
        [](png_structp /*png*/, const char* message) { throw std::runtime_error(message); },
        nullptr);
    png_infop info = png_create_info_struct(png);
    ~Writer() { png_destroy_write_struct(&png, &info); }
  } writer;
  std::string bytes;
  png_set_write_fn(
      writer.png, &bytes,
      [](png_structp png, png_bytep data, std::size_t size) {
        static_cast<std::string*>(png_get_io_ptr(png))->append(reinterpret_cast<char*>(data), size);
      },
      [](png_structp /*png*/) {});
  // The quickest settings. Manifests hold hashes of these bytes, so a change would keep studies
  // from restoring their stimuli.
  png_set_filter(writer.png, PNG_FILTER_TYPE_BASE, PNG_FILTER_SUB);
  png_set_compression_level(writer.png, Z_BEST_SPEED);
  png_set_compression_strategy(writer.png, Z_RLE);
  png_set_IHDR(writer.png, writer.info, picture.cols, picture.rows, 8,
               picture.channels() == 1 ? PNG_COLOR_TYPE_GRAY : PNG_COLOR_TYPE_RGB,
               PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  png_write_info(writer.png, writer.info);
  png_set_bgr(writer.png);
  for (int row = 0; row < picture.rows; ++row) png_write_row(writer.png, picture.ptr(row));
  png_write_end(writer.png, writer.info);
  return bytes;
}

}  // namespace firstsweep
