#include "study/settings.h"

#include <fmt/format.h>
#include <toml++/toml.h>
#include <unicode/utf8.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <sstream>

#include "study/files.h"

namespace firstsweep {
namespace {

constexpr std::uintmax_t kMaxSettingsBytes = kMebibyte;
// toml++ limits nested values but not dotted keys, which it walks by recursion.
constexpr std::ptrdiff_t kMaxDotsInLine = 1000;

void RefuseDeepKeys(std::string_view toml, std::string_view source) {
  std::ptrdiff_t dots = 0;
  std::size_t line = 1;
  for (const char letter : toml) {
    if (letter == '\n') ++line;
    if (letter == '\n' || letter == ',') dots = 0;
    if (letter == '.' && ++dots > kMaxDotsInLine) {
      throw InputError(fmt::format("{}, line {}: has over {} dots in one key or value. Shorten it.",
                                   source, line, kMaxDotsInLine));
    }
  }
}

// Each gives nothing when the node is not of the kind that `Expected` describes.
template <typename Value>
std::optional<Value> Convert(const toml::node& node) {
  if constexpr (std::is_same_v<Value, bool> || std::is_same_v<Value, std::string>) {
    return node.value_exact<Value>();
  } else {
    const double number = node.value_or(0.0);
    const bool castable = std::is_same_v<Value, double> || node.is_integer() ||
                          (number >= 0 && number <= std::numeric_limits<int>::max());
    if (!node.is_number() || !std::isfinite(number) || !castable) return std::nullopt;
    return node.value<Value>();
  }
}

template <typename Value>
std::string_view Expected() {
  if (std::is_same_v<Value, bool>) return "true or false, without quotes";
  if (std::is_same_v<Value, std::string>) return "text in quotes";
  if (std::is_same_v<Value, double>) return "a number such as 0.5, without quotes or a unit";
  if (std::is_same_v<Value, int>) return "a whole number below two billion, without quotes";
  return "a whole number, 0 or more, without quotes";
}

}  // namespace

struct Settings::View {
  struct Document {
    std::string source;
    std::string text;
    toml::table root;
    // Stands in for absent sections.
    toml::table empty;
    std::map<const toml::table*, std::set<std::string, std::less<>>> asked;
  };

  std::shared_ptr<Document> document;
  const toml::table* table = nullptr;
  // Dotted; empty at the top.
  std::string name;

  [[nodiscard]] const toml::node* Ask(std::string_view key) const {
    document->asked[table].emplace(key);
    return table->get(key);
  }

  [[nodiscard]] Settings Child(const toml::table& child, std::string_view key) const {
    return Settings(std::make_shared<View>(
        View{document, &child, name.empty() ? std::string(key) : fmt::format("{}.{}", name, key)}));
  }

  // The line of the key, or of the nearest table around it if it was left at its default.
  [[nodiscard]] std::string Where(std::string_view key) const {
    const toml::node* node = table->get(key);
    for (; node == nullptr && !key.empty();
         key = key.substr(0, key.find('.') == std::string_view::npos ? 0 : key.rfind('.'))) {
      node = table->at_path(key).node();
    }
    if (node == nullptr && !name.empty()) node = table;
    if (node == nullptr || !node->source().begin) return document->source;
    return fmt::format("{}, line {}", document->source, node->source().begin.line);
  }

  [[noreturn]] void Fail(std::string_view key, std::string_view problem) const {
    throw InputError(fmt::format("{}: {} {}", Where(key), key, problem));
  }

  template <typename Value>
  [[nodiscard]] Value Converted(const toml::node& node, std::string_view key) const {
    std::optional<Value> value = Convert<Value>(node);
    if (!value) Fail(key, fmt::format("must be {}.", Expected<Value>()));
    return *std::move(value);
  }

  template <typename Value>
  void ReadOne(std::string_view key, Value& value) const {
    if (const toml::node* node = Ask(key)) value = Converted<Value>(*node, key);
  }

  template <typename Value>
  void ReadList(std::string_view key, std::vector<Value>& values) const {
    const toml::node* node = Ask(key);
    if (node == nullptr) return;
    values.clear();
    if (const toml::array* list = node->as_array()) {
      for (const toml::node& item : *list) values.push_back(Converted<Value>(item, key));
    } else {
      values.push_back(Converted<Value>(*node, key));
    }
  }
};

Settings Settings::Load(const std::filesystem::path& file) {
  return Parse(ReadText(file, kMaxSettingsBytes), file.string());
}

Settings Settings::Parse(std::string_view toml, std::string_view source) {
  RefuseDeepKeys(toml, source);
  auto document = std::make_shared<View::Document>();
  document->source = source;
  document->text = toml;
  try {
    document->root = toml::parse(toml);
  } catch (const toml::parse_error& error) {
    throw InputError(
        fmt::format("{}, line {}: {}. Write each setting once, as name = value, with a point in "
                    "numbers, straight quotes around text and / in paths.",
                    source, error.source().begin.line, error.description()));
  }
  return Settings(std::make_shared<View>(View{document, &document->root, ""}));
}

Settings Settings::Section(std::string_view key) const {
  const toml::node* node = view_->Ask(key);
  if (node == nullptr) return view_->Child(view_->document->empty, key);
  if (!node->is_table()) Fail(key, fmt::format("must be a section that starts with [{}].", key));
  return view_->Child(*node->as_table(), key);
}

std::vector<Settings> Settings::Sections(std::string_view key) const {
  const toml::node* node = view_->Ask(key);
  if (node == nullptr) return {};
  if (node->is_table()) return {Section(key)};
  const toml::array* list = node->as_array();
  if (list == nullptr || !(list->empty() || list->is_array_of_tables())) {
    Fail(key, fmt::format("must be sections that each start with [[{}]].", key));
  }
  std::vector<Settings> sections;
  for (const toml::node& item : *list) sections.push_back(view_->Child(*item.as_table(), key));
  return sections;
}

std::vector<std::string> Settings::Keys() const {
  std::multimap<toml::source_position, std::string> ordered;
  for (const auto& [key, node] : *view_->table) ordered.emplace(node.source().begin, key.str());
  std::vector<std::string> keys;
  keys.reserve(ordered.size());
  for (const auto& entry : ordered) keys.push_back(entry.second);
  return keys;
}

bool Settings::Has(std::string_view key) const { return view_->Ask(key) != nullptr; }

bool Settings::IsText(std::string_view key) const {
  const toml::node_view<const toml::node> node(view_->Ask(key));
  return node.is_string() || node[0].is_string();
}

void Settings::Read(std::string_view key, bool& value) const { view_->ReadOne(key, value); }
void Settings::Read(std::string_view key, int& value) const { view_->ReadOne(key, value); }
void Settings::Read(std::string_view key, double& value) const { view_->ReadOne(key, value); }
void Settings::Read(std::string_view key, std::string& value) const { view_->ReadOne(key, value); }
void Settings::Read(std::string_view key, std::uint64_t& value) const {
  view_->ReadOne(key, value);
}
void Settings::Read(std::string_view key, std::vector<int>& value) const {
  view_->ReadList(key, value);
}
void Settings::Read(std::string_view key, std::vector<double>& value) const {
  view_->ReadList(key, value);
}
void Settings::Read(std::string_view key, std::vector<std::string>& value) const {
  view_->ReadList(key, value);
}

void Settings::Fail(std::string_view key, std::string_view problem) const {
  view_->Fail(key, problem);
}

void Settings::Rethrow(const OptionError& error) const {
  throw InputError(fmt::format("{}: {}", view_->Where(error.Key()), error.what()));
}

// A missing key is most often a misspelt one, which RejectUnknownKeys would never get to see.
void Settings::FailMissing(std::string_view key) const {
  std::vector<std::string> unread = Keys();
  std::erase_if(unread, [&](const std::string& other) {
    return view_->document->asked[view_->table].contains(other);
  });
  const std::string place = view_->name.empty() ? "the top of the file" : "[" + view_->name + "]";
  const auto nearest = NearestSpelling(key, unread);
  if (nearest && IsMisspelling(*nearest, key)) {
    Fail(*nearest, fmt::format("is not a setting of {}. Did you mean '{}'?", place, key));
  }
  Fail(key, fmt::format("is missing. Add it to {}.", place));
}

void Settings::RejectUnknownKeys() const {
  const auto& asked = view_->document->asked[view_->table];
  for (const std::string& key : Keys()) {
    if (!asked.contains(key)) {
      Fail(key, fmt::format("is not a {}. {}",
                            view_->name.empty() ? "section or setting of this file"
                                                : "setting of [" + view_->name + "]",
                            SuggestAmong(key, std::vector(asked.begin(), asked.end()))));
    }
    const toml::node& node = *view_->table->get(key);
    if (!node.is_table() && !node.is_array_of_tables()) continue;
    for (const Settings& section : Sections(key)) section.RejectUnknownKeys();
  }
}

std::string Settings::TextWith(std::string_view key, std::string_view value) const {
  std::string text = view_->document->text;
  // toml++ counts lines, and code points within them, from 1.
  const auto offset_of = [&](toml::source_position place) {
    std::size_t offset = 0;
    for (std::size_t line = 1; line < place.line; ++line) offset = text.find('\n', offset) + 1;
    for (std::size_t column = 1; column < place.column; ++column) U8_FWD_1_UNSAFE(text, offset);
    return offset;
  };
  if (const toml::node* node = view_->table->get(key)) {
    const std::size_t start = offset_of(node->source().begin);
    return text.replace(start, offset_of(node->source().end) - start, value);
  }
  if (view_->table == &view_->document->empty) {
    return fmt::format("{}\n[{}]\n{} = {}\n", text, view_->name, key, value);
  }
  const std::size_t header_end = text.find('\n', offset_of(view_->table->source().begin));
  return text.insert(std::min(header_end, text.size()), fmt::format("\n{} = {}", key, value));
}

std::string TomlString(const std::string& text) {
  std::ostringstream quoted;
  quoted << toml::toml_formatter(toml::value(text), toml::format_flags::allow_unicode_strings);
  return quoted.str();
}

std::string Settings::Canonical(std::string_view key) const {
  std::ostringstream text;
  if (const toml::node* node = view_->table->get(key)) text << toml::json_formatter(*node);
  return text.str();
}

// toml++ would write the keys in another order, which for factors and models has a meaning. So a
// '#' counts as a comment if the file says the same without the rest of its line.
std::string Settings::WithoutComments() const {
  std::string text = view_->document->text;
  for (std::size_t at = text.find('#'); at != std::string::npos; at = text.find('#', at + 1)) {
    const std::string shorter = std::string(text).erase(at, text.find_first_of("\r\n", at) - at);
    try {
      if (toml::parse(shorter) == view_->document->root) text = shorter;
    } catch (const toml::parse_error&) {
      // It stood in a string.
    }
  }
  return text;
}

std::string Settings::Canonical() const {
  std::ostringstream text;
  text << toml::json_formatter(*view_->table, toml::format_flags::none);
  return text.str();
}

}  // namespace firstsweep
