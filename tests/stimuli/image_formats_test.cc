// Files are put together here from their formats' definitions, so no encoder shares a decoder's
// fault.
#include <boost/crc.hpp>
#include <map>
#include <numeric>
#include <opencv2/core.hpp>
#include <opencv2/imgcodecs.hpp>

#include "stimuli/generated.h"
#include "stimuli/image_io.h"
#include "study/files.h"
#include "tests/support/test_support.h"

// It needs those above.
#include <jpeglib.h>

namespace firstsweep {
namespace {

using testing::ElementsAre;
using testing::ElementsAreArray;

std::string LittleEndian(int size, const std::vector<std::size_t>& values) {
  std::string bytes;
  for (const std::size_t value : values) {
    for (int i = 0; i < size; ++i) bytes += static_cast<char>(value >> 8 * i);
  }
  return bytes;
}

std::string BigEndian(int size, std::size_t value) {
  const std::string bytes = LittleEndian(size, {value});
  return {bytes.rbegin(), bytes.rend()};
}

std::string FileOf(const char* extension, const cv::Mat& picture,
                   const std::vector<int>& options = {}) {
  std::vector<unsigned char> bytes;
  cv::imencode(extension, picture, bytes, options);
  return {bytes.begin(), bytes.end()};
}

std::vector<int> GreysOf(const std::string& file) {
  const cv::Mat1b grey = DecodeGreyImage(file, "photo");
  return {grey.begin(), grey.end()};
}

enum TiffTag : std::uint16_t {
  kTiffWidth = 256,
  kTiffHeight = 257,
  kTiffBits = 258,
  kTiffCompression = 259,
  kTiffPhotometric = 262,
  kTiffStripStarts = 273,
  kTiffOrientation = 274,
  kTiffSamples = 277,
  kTiffStripSizes = 279,
  kTiffPlanar = 284,
  kTiffPalette = 320,
  kTiffTileWidth = 322,
  kTiffTileHeight = 323,
  kTiffTileStarts = 324,
  kTiffTileSizes = 325,
  kTiffExtraSamples = 338,
  kTiffSampleFormat = 339,
};
// One or two 16-bit values each.
using TiffTags = std::map<TiffTag, std::vector<std::size_t>>;

// The directory, and `data` from byte 256 on. By default, 2 x 1 grey pixels of 8 bits.
std::string TiffOf(TiffTags tags, const std::string& data) {
  tags.insert({{kTiffWidth, {2}}, {kTiffHeight, {1}}, {kTiffBits, {8}}, {kTiffPhotometric, {1}}});
  if (!tags.contains(kTiffTileWidth)) {
    tags.insert({{kTiffStripStarts, {256}}, {kTiffStripSizes, {data.size()}}});
  }
  std::string file = "II" + LittleEndian(2, {42, 8, 0, tags.size()});
  for (const auto& [tag, values] : tags) {
    file += LittleEndian(
        2, {tag, 3, values.size(), 0, values[0], values.size() > 1 ? values[1] : std::size_t{0}});
  }
  file.resize(256);
  return file + data;
}

std::string WithPngChunk(std::string png, const std::string& type, const std::string& data) {
  const std::string body = type + data;
  boost::crc_32_type crc;
  crc.process_bytes(body.data(), body.size());
  return png.insert(33, BigEndian(4, data.size()) + body + BigEndian(4, crc.checksum()));
}

// One row of 32-bit pixels, with colour masks.
std::string BmpOf(std::size_t header_size, const std::vector<std::size_t>& masks,
                  const std::vector<std::size_t>& pixels) {
  const std::size_t start = 54 + 4 * masks.size();
  return "BM" +
         LittleEndian(4, {start + 4 * pixels.size(), 0, start, header_size, pixels.size(), 1,
                          0x200001, 3, 0, 0, 0, 0, 0}) +
         LittleEndian(4, masks) + LittleEndian(4, pixels);
}

// One pixel. As Adobe's programs store inks, 255 is none.
std::string JpegOfInks(std::array<JSAMPLE, 4> inks, J_COLOR_SPACE stored) {
  jpeg_error_mgr errors{};
  jpeg_compress_struct jpeg{.err = jpeg_std_error(&errors)};
  jpeg_create_compress(&jpeg);
  std::array<unsigned char, 4096> file{};
  unsigned char* start = file.data();
  std::size_t size = file.size();
  jpeg_mem_dest(&jpeg, &start, &size);
  jpeg.image_width = jpeg.image_height = 1;
  jpeg.input_components = 4;
  jpeg.in_color_space = JCS_CMYK;
  jpeg_set_defaults(&jpeg);
  jpeg_set_colorspace(&jpeg, stored);
  jpeg_set_quality(&jpeg, 100, TRUE);
  jpeg_start_compress(&jpeg, TRUE);
  JSAMPROW row = inks.data();
  jpeg_write_scanlines(&jpeg, &row, 1);
  jpeg_finish_compress(&jpeg);
  jpeg_destroy_compress(&jpeg);
  return {start, start + size};
}

TEST(ImageFormats, ColourAlphaDepthAndExifComeOutUprightAndGrey) {
  const auto grey_of = [](const cv::Mat& picture) {
    return DecodeGreyImage(FileOf(".png", picture), "").at<std::uint8_t>(0, 0);
  };
  EXPECT_EQ(grey_of({4, 4, CV_8UC3, cv::Scalar(0, 0, 255)}), 76);
  EXPECT_EQ(grey_of({4, 4, CV_8UC4, cv::Scalar(0, 0, 0, 0)}), kMidGrey);
  EXPECT_EQ(grey_of({4, 4, CV_16U, cv::Scalar(257 * 200)}), 200);
  std::string jpeg = FileOf(".jpg", cv::Mat(8, 24, CV_8U, cv::Scalar(9)));
  // An EXIF segment whose one entry says "turn a quarter clockwise".
  jpeg.insert(2,
              std::string("\xFF\xE1\0\x22"
                          "Exif\0\0II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x06\0\0\0\0\0\0\0",
                          36));
  EXPECT_EQ(DecodeGreyImage(jpeg, "").size(), cv::Size(8, 24));
}

TEST(ImageFormats, TruncatedAndOversizedFilesAreRefused) {
  for (const char* extension : {".jpg", ".png", ".bmp", ".tif", ".pgm", ".webp"}) {
    const std::string bytes = FileOf(extension, GeneratePicture(true, {96, 96}, Seed{1}));
    EXPECT_EQ(DecodeGreyImage(bytes, "").rows, 96);
    EXPECT_THAT([&] { (void)DecodeGreyImage(bytes.substr(0, bytes.size() * 2 / 3), "cut"); },
                ThrowsInputError("cut: is truncated"))
        << extension;
  }
  EXPECT_THAT([] { (void)DecodeGreyImage("P5\n30000 30000\n255\nabc", "huge"); },
              ThrowsInputError("huge: is over the limit of 120 million pixels"));
  EXPECT_THAT([] { (void)DecodeGreyImage("", "empty"); }, ThrowsInputError("empty"));
}

TEST(ImageFormats, EveryOrientationComesOutUpright) {
  const cv::Mat stored(cv::Matx<std::uint8_t, 2, 3>(1, 2, 3, 4, 5, 6));
  const std::vector<std::vector<int>> upright = {
      {1, 2, 3, 4, 5, 6}, {3, 2, 1, 6, 5, 4}, {6, 5, 4, 3, 2, 1}, {4, 5, 6, 1, 2, 3},
      {1, 4, 2, 5, 3, 6}, {4, 1, 5, 2, 6, 3}, {6, 3, 5, 2, 4, 1}, {3, 6, 2, 5, 1, 4}};
  cv::Mat with_alpha;
  cv::merge(std::vector<cv::Mat>{stored, stored, stored, cv::Mat1b(2, 3, 255)}, with_alpha);
  for (std::size_t orientation = 1; orientation <= 8; ++orientation) {
    const std::string tiff = TiffOf(
        {{kTiffWidth, {3}}, {kTiffHeight, {2}}, {kTiffOrientation, {orientation}}}, "\1\2\3\4\5\6");
    const std::string chunks = "WEBPVP8X" + LittleEndian(4, {10, 8}) + LittleEndian(3, {2, 1}) +
                               FileOf(".webp", stored).substr(12) + "EXIF" +
                               LittleEndian(4, {tiff.size()}) + tiff;
    for (const std::string& file : {tiff, WithPngChunk(FileOf(".png", with_alpha), "eXIf", tiff),
                                    "RIFF" + LittleEndian(4, {chunks.size()}) + chunks}) {
      EXPECT_THAT(GreysOf(file), ElementsAreArray(upright[orientation - 1]))
          << file.substr(1, 3) << orientation;
    }
  }
}

TEST(ImageFormats, AJpegsExifIsFoundBehindItsXmp) {
  const auto segment = [](const std::string& data) {
    return "\xFF\xE1" + BigEndian(2, data.size() + 2) + data;
  };
  const std::string exif = "Exif" + std::string(2, 0) + TiffOf({{kTiffOrientation, {6}}}, "");
  const std::string jpeg = FileOf(".jpg", cv::Mat1b(8, 24, 9))
                               .insert(2, segment("http://ns.adobe.com/xap/1.0/") + segment(exif));
  EXPECT_EQ(DecodeGreyImage(jpeg, "").size(), cv::Size(8, 24));
}

TEST(ImageFormats, TransparencyShowsMidGrey) {
  // Grey 200 at alpha 0.2 is 40 when premultiplied, and 0.2 * 200 + 0.8 * 128 when shown.
  const auto tiff = [](std::size_t colours, std::size_t kind, char grey) {
    return TiffOf({{kTiffWidth, {1}},
                   {kTiffPhotometric, {colours == 3 ? 2U : 1U}},
                   {kTiffSamples, {colours + 1}},
                   {kTiffExtraSamples, {kind}}},
                  std::string(colours, grey) + '\x33');
  };
  EXPECT_THAT(GreysOf(tiff(3, 1, 40)), ElementsAre(142));
  EXPECT_THAT([&] { GreysOf(tiff(1, 1, 40)); }, ThrowsInputError("photo", "premultiplied"));
  for (const std::size_t colours : {1, 3}) {
    EXPECT_THAT(GreysOf(tiff(colours, 2, '\xC8')), ElementsAre(142));
    // A further channel that is no alpha.
    EXPECT_THAT(GreysOf(tiff(colours, 0, '\xC8')), ElementsAre(200));
  }
  const std::string png = FileOf(".png", cv::Mat(cv::Matx<std::uint8_t, 1, 2>(7, 9)));
  EXPECT_THAT(GreysOf(WithPngChunk(png, "tRNS", BigEndian(2, 7))), ElementsAre(kMidGrey, 9));
}

TEST(ImageFormats, ABmpsSpareByteIsNoAlpha) {
  const std::vector<std::size_t> masks = {0xFF0000, 0xFF00, 0xFF, 0xFF000000};
  EXPECT_THAT(GreysOf(BmpOf(40, {0xFF0000, 0xFF00, 0xFF}, {0xFF0000, 0x10090909})),
              ElementsAre(76, 9));
  EXPECT_THAT(GreysOf(BmpOf(56, masks, {0xFF0000, 0x090909})), ElementsAre(76, 9));
  EXPECT_THAT(GreysOf(BmpOf(56, masks, {0xFFFF0000, 0x090909})), ElementsAre(76, kMidGrey));
  EXPECT_THAT(GreysOf(BmpOf(56, {0x3FF00000, 0xFFC00, 0x3FF, 0}, {0x3FF00000, 0xFFC00})),
              ElementsAre(76, 150));
}

TEST(ImageFormats, APnmsHeaderSaysWhatIsWhite) {
  EXPECT_THAT(GreysOf("P5\n# 12 bits\n2 1\n4095\n\x03\x33\x0F\xFF"), ElementsAre(51, 255));
  EXPECT_THAT(GreysOf("P5 2 1 15\n\x03\x0F"), ElementsAre(51, 255));
  EXPECT_THAT(GreysOf("P2 2 1 15\n3 15\n"), ElementsAre(51, 255));
  EXPECT_THAT(GreysOf("P3 1 1 1000\n1000 0 0\n"), ElementsAre(76));
}

TEST(ImageFormats, TiffSamplesAreReadInEveryLayout) {
  const std::string deep = LittleEndian(2, {0x3333, 0xFFFF});
  EXPECT_THAT(GreysOf(TiffOf({{kTiffBits, {16}}, {kTiffPhotometric, {0}}}, deep)),
              ElementsAre(204, 0));
  EXPECT_THAT(GreysOf(TiffOf({{kTiffBits, {12}}}, "\x33\x3F\xFF")), ElementsAre(51, 255));
  EXPECT_THAT(GreysOf(TiffOf({{kTiffBits, {4}}}, "\x3F")), ElementsAre(51, 255));
  EXPECT_THAT(GreysOf(TiffOf({{kTiffBits, {16}},
                              {kTiffSamples, {2}},
                              {kTiffExtraSamples, {2}},
                              {kTiffPlanar, {2}},
                              {kTiffStripStarts, {256, 260}},
                              {kTiffStripSizes, {4, 4}}},
                             deep + LittleEndian(2, {0xFFFF, 0}))),
              ElementsAre(51, kMidGrey));
  std::vector<int> mirrored(20, 1);
  std::fill_n(mirrored.begin(), 4, 2);
  EXPECT_EQ(GreysOf(TiffOf({{kTiffWidth, {20}},
                            {kTiffOrientation, {2}},
                            {kTiffTileWidth, {16}},
                            {kTiffTileHeight, {16}},
                            {kTiffTileStarts, {256, 512}},
                            {kTiffTileSizes, {256, 256}}},
                           std::string(256, 1) + std::string(256, 2))),
            mirrored);
}

TEST(ImageFormats, SamplesOfUnknownRangeAreRefused) {
  for (const int type : {CV_8S, CV_16S, CV_32S, CV_32F, CV_64F}) {
    EXPECT_THAT([&] { GreysOf(FileOf(".tif", cv::Mat(1, 1, type, cv::Scalar(100)))); },
                ThrowsInputError("photo", "signed or floating-point", "PNG"))
        << type;
  }
}

TEST(ImageFormats, LabIsRefused) {
  EXPECT_THAT(
      [] {
        GreysOf(TiffOf({{kTiffPhotometric, {8}}, {kTiffSamples, {3}}}, "abcdef"));
      },
      ThrowsInputError("photo", "Lab"));
}

TEST(ImageFormats, InksBecomeGrey) {
  // Magenta and yellow make red; then half black.
  const std::string inks("\0\xFF\xFF\0\0\0\0\x80", 8);
  EXPECT_THAT(GreysOf(TiffOf({{kTiffPhotometric, {5}}, {kTiffSamples, {4}}}, inks)),
              ElementsAre(76, 127));
  for (const J_COLOR_SPACE stored : {JCS_CMYK, JCS_YCCK}) {
    EXPECT_THAT(GreysOf(JpegOfInks({255, 0, 0, 255}, stored)), ElementsAre(76));
    EXPECT_THAT(GreysOf(JpegOfInks({255, 255, 255, 127}, stored)), ElementsAre(127));
  }
}

TEST(ImageFormats, OurPngsKeepEveryValueInEightBitsAndNothingElse) {
  cv::Mat1b ramp(16, 16);
  std::iota(ramp.begin(), ramp.end(), 0);
  for (const cv::Mat1b& picture :
       std::vector<cv::Mat1b>{ramp, ramp.colRange(3, 8), ramp > 99, cv::Mat1b(3, 5, 17)}) {
    const std::string png = EncodePng(picture);
    EXPECT_THAT(GreysOf(png), ElementsAreArray(picture.begin(), picture.end()));
    // Depth and colour type, and no chunk before the pixels.
    EXPECT_EQ(png.substr(24, 2), BigEndian(2, 0x0800));
    EXPECT_EQ(png.substr(37, 4), "IDAT");
  }
  // The bytes, and so the hashes, are those that format 1 began with.
  const std::string stored =
      ReadFile(SourceFolder() / "tests/fixtures/format-1/stimuli/test/0000001.png");
  EXPECT_EQ(EncodePng(DecodeGreyImage(stored, "")), stored);
  EXPECT_THAT(GreysOf(EncodePng(cv::Mat3b(1, 1, {0, 0, 255}))), ElementsAre(76));
}

TEST(ImageFormats, DamageIsRefusedAndTheDecodersPrintNothing) {
  const cv::Mat picture = GeneratePicture(true, {96, 96}, Seed{1});
  const std::string png = FileOf(".png", picture);
  const std::string jpeg = FileOf(".jpg", picture);
  const std::string lzw = FileOf(".tif", picture);
  testing::internal::CaptureStderr();
  for (const std::string& file :
       {png.substr(0, png.size() / 2), FileOf(".bmp", picture).substr(0, 2000),
        FileOf(".pgm", picture).substr(0, 2000), std::string(lzw).replace(500, 200, 200, 0),
        TiffOf({{kTiffStripSizes, {2}}}, "a"), TiffOf({{kTiffCompression, {32773}}}, "\1a"),
        std::string(jpeg).insert(20, "stray").substr(0, jpeg.size() * 2 / 3),
        // Its scan ends early, and leaves bytes over.
        std::string(jpeg).replace(jpeg.size() / 2, 0, 200, 'a'),
        std::string(jpeg).replace(jpeg.size() * 2 / 3, 2, "\xFF\xD9"),
        TiffOf({{kTiffWidth, {96}}, {kTiffHeight, {96}}, {kTiffCompression, {7}}},
               jpeg.substr(0, jpeg.size() * 2 / 3)),
        // Its palette would start beyond the end.
        TiffOf({{kTiffPhotometric, {3}}, {kTiffPalette, std::vector<std::size_t>(768, 999)}}, "ab"),
        FileOf(".pam", picture), FileOf(".ras", picture),
        std::string(R"(<?xml version="1.0"?><svg width="8" height="8"></svg>)"),
        std::string("%!PS\nshowpage\n")}) {
    EXPECT_THAT([&] { GreysOf(file); }, ThrowsInputError("photo: is truncated, damaged"));
  }
  EXPECT_EQ(GreysOf(std::string(jpeg).insert(20, "stray")), GreysOf(jpeg));
  EXPECT_EQ(GreysOf(std::string(jpeg).insert(jpeg.size() - 2, 12, 0)), GreysOf(jpeg));
  EXPECT_EQ(GreysOf(WithPngChunk(png, "iCCP", "short")), GreysOf(png));
  EXPECT_THAT(GreysOf(TiffOf({{TiffTag{65000}, {1}}}, "\1\2")), ElementsAre(1, 2));
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
}

TEST(ImageFormats, EachDecoderKeepsTheLimitAndSurvivesMutations) {
  const cv::Mat picture = GeneratePicture(true, {16, 16}, Seed{1});
  std::string jpeg = FileOf(".jpg", picture);
  const std::string tiff = TiffOf({{kTiffBits, {12}}, {kTiffOrientation, {6}}}, "abc");
  for (const std::string& file :
       {jpeg, tiff, WithPngChunk(FileOf(".png", picture), "eXIf", tiff)}) {
    EXPECT_GT(Fuzz(file, GreysOf, 300), 0);
  }
  const std::string side = BigEndian(2, 30000);
  const std::string png = FileOf(".png", picture);
  const std::string header = BigEndian(4, 30000) + BigEndian(4, 30000) + png.substr(24, 5);
  for (const std::string& file : {jpeg.replace(jpeg.find("\xFF\xC0") + 5, 4, side + side),
                                  WithPngChunk(png, "IHDR", header).erase(8, 25),
                                  TiffOf({{kTiffWidth, {30000}}, {kTiffHeight, {30000}}}, "a")}) {
    EXPECT_THAT([&] { GreysOf(file); }, ThrowsInputError("photo: is over the limit"));
  }
}

}  // namespace
}  // namespace firstsweep
