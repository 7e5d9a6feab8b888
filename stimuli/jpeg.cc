#include "stimuli/jpeg.h"

#include <csetjmp>
#include <cstdio>
#include <opencv2/imgproc.hpp>

// They need those above.
#include <jerror.h>
#include <jpeglib.h>

namespace firstsweep {
namespace {

// Some cameras pad a scan a little. More bytes left over mean that the decoder lost its place.
constexpr int kMostPaddingBytes = 16;

// libjpeg leaves by longjmp, which runs no destructors, so all state lives out here.
struct JpegReader {
  jpeg_decompress_struct decoder{};
  jpeg_error_mgr errors{};
  std::jmp_buf abandon{};

  bool Read(std::string_view bytes, std::int64_t most_pixels, JpegPicture& picture) {
    decoder.err = jpeg_std_error(&errors);
    decoder.client_data = this;
    errors.error_exit = [](j_common_ptr self) {
      std::longjmp(static_cast<JpegReader*>(self->client_data)->abandon, 1);
    };
    // Of data that it fills in with grey, libjpeg only warns.
    errors.emit_message = [](j_common_ptr self, int level) {
      const int code = self->err->msg_code;
      const bool in_header =
          static_cast<JpegReader*>(self->client_data)->decoder.input_scan_number == 0;
      const bool padding = code == JWRN_EXTRANEOUS_DATA &&
                           (in_header || self->err->msg_parm.i[0] <= kMostPaddingBytes);
      if (level < 0 && !padding && code != JWRN_JFIF_MAJOR && code != JWRN_NOT_SEQUENTIAL) {
        self->err->error_exit(self);
      }
    };
    if (setjmp(abandon) != 0) return false;
    jpeg_create_decompress(&decoder);
    jpeg_mem_src(&decoder, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
    jpeg_save_markers(&decoder, JPEG_APP0 + 1, 0xFFFF);
    jpeg_read_header(&decoder, TRUE);
    picture.pixels = std::int64_t{decoder.image_width} * decoder.image_height;
    if (picture.pixels > most_pixels) return false;
    if (decoder.out_color_space != JCS_CMYK) decoder.out_color_space = JCS_GRAYSCALE;
    jpeg_start_decompress(&decoder);
    picture.grey.create(decoder.output_height, decoder.output_width,
                        CV_8UC(decoder.output_components));
    while (decoder.output_scanline < decoder.output_height) {
      JSAMPROW row = picture.grey.ptr(decoder.output_scanline);
      jpeg_read_scanlines(&decoder, &row, 1);
    }
    for (jpeg_saved_marker_ptr at = decoder.marker_list; at != nullptr; at = at->next) {
      const std::string_view data(reinterpret_cast<const char*>(at->data), at->data_length);
      if (picture.exif.empty() && data.starts_with("Exif")) picture.exif = data;
    }
    jpeg_finish_decompress(&decoder);
    return true;
  }

  ~JpegReader() { jpeg_destroy_decompress(&decoder); }
};

// As Adobe's programs store inks, 255 is none.
cv::Mat GreyOfInks(const cv::Mat& inks) {
  cv::Mat grey;
  cv::Mat black;
  cv::cvtColor(inks, grey, cv::COLOR_RGBA2GRAY);
  cv::extractChannel(inks, black, 3);
  return grey.mul(black, 1.0 / 255);
}

}  // namespace

JpegPicture ReadJpeg(std::string_view bytes, std::int64_t most_pixels) {
  JpegPicture picture;
  if (!JpegReader().Read(bytes, most_pixels, picture)) return {picture.pixels};
  if (picture.grey.channels() == 4) picture.grey = GreyOfInks(picture.grey);
  return picture;
}

}  // namespace firstsweep
