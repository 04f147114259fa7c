// Each side's changes are what a longest common subsequence of lines leaves. Changes that overlap form one stretch;
// those that merely touch do not.
#include "core/tune/line_merge.h"

#include <algorithm>
#include <array>
#include <span>
#include <vector>

namespace limn::tune {
namespace {

using Lines = std::span<const std::string_view>;

/// One side has `text` in place of the base's lines begin..end-1.
struct Hunk {
  std::size_t begin, end;
  std::string text;
  std::size_t side;
};

std::vector<std::string_view> lines_of(std::string_view text) {
  std::vector<std::string_view> lines;
  while (!text.empty()) {
    lines.push_back(text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1));
    text.remove_prefix(lines.back().size());
  }
  return lines;
}

std::string text_of(Lines lines) {
  std::string text;
  for (const std::string_view line : lines) text += line;
  return text;
}

void find_hunks(Lines base, Lines other, std::size_t side, std::vector<Hunk>& hunks) {
  constexpr std::size_t largest_table = 1 << 22;  // Past this, all that differs is one hunk.
  const std::size_t first = std::ranges::mismatch(base, other).in1 - base.begin();
  base = base.subspan(first);
  other = other.subspan(first);
  while (!base.empty() && !other.empty() && base.back() == other.back()) {
    base = base.first(base.size() - 1);
    other = other.first(other.size() - 1);
  }
  const std::size_t rows = base.size(), columns = other.size();
  if (rows * columns > largest_table) return hunks.push_back({first, first + rows, text_of(other), side});
  std::vector<std::vector<int>> common(rows + 1, std::vector<int>(columns + 1));
  for (std::size_t i = rows; i-- > 0;) {
    for (std::size_t j = columns; j-- > 0;)
      common[i][j] = base[i] == other[j] ? common[i + 1][j + 1] + 1 : std::max(common[i + 1][j], common[i][j + 1]);
  }
  bool is_open = false;
  for (std::size_t i = 0, j = 0; i < rows || j < columns;) {
    if (i < rows && j < columns && base[i] == other[j]) {
      is_open = false;
      ++i;
      ++j;
      continue;
    }
    if (!is_open) hunks.push_back({first + i, first + i, "", side});
    is_open = true;
    if (j == columns || (i < rows && common[i + 1][j] >= common[i][j + 1])) {
      hunks.back().end = first + ++i;
    } else {
      hunks.back().text += other[j++];
    }
  }
}

}  // namespace

std::string merge_lines(
    std::string_view base, std::string_view mine, std::string_view theirs,
    const std::function<std::string(const std::string&, const std::string&, const std::string&)>& settle) {
  const std::vector<std::string_view> lines = lines_of(base);
  const auto old = [&](std::size_t begin, std::size_t end) {
    return text_of(Lines(lines).subspan(begin, end - begin));
  };
  std::vector<Hunk> hunks;
  find_hunks(lines, lines_of(mine), 0, hunks);
  find_hunks(lines, lines_of(theirs), 1, hunks);
  std::ranges::stable_sort(hunks, {}, [](const Hunk& hunk) { return std::pair(hunk.begin, hunk.end); });
  std::string merged;
  std::size_t done = 0;
  for (auto hunk = hunks.begin(); hunk != hunks.end();) {
    const std::size_t begin = hunk->begin;
    std::size_t end = hunk->end;
    std::array<std::string, 2> sides;
    std::array<std::size_t, 2> reached{begin, begin};
    do {
      sides[hunk->side] += old(reached[hunk->side], hunk->begin) + hunk->text;
      reached[hunk->side] = hunk->end;
      end = std::max(end, hunk->end);
    } while (++hunk != hunks.end() && (hunk->begin < end || hunk->end == begin));
    const std::string was = old(begin, end), a = sides[0] + old(reached[0], end), b = sides[1] + old(reached[1], end);
    merged += old(done, begin) + (a == was ? b : b == was || a == b ? a : settle(was, a, b));
    done = end;
  }
  return merged + old(done, lines.size());
}

}  // namespace limn::tune
