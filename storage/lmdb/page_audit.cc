// Accounts for each of LMDB's pages.
#include <algorithm>

#include "storage/lmdb/inspection.h"

namespace stemdb::storage {
namespace {

// More than one transaction can allocate and leave unwritten.
constexpr std::uint64_t max_unwritten_bytes = std::uint64_t{1} << 30;

class Audit {
 public:
  Audit(ByteView file, const FileHeader& header, const ValueVisitor& visit)
      : file_(file), header_(header), visit_(visit) {}

  std::vector<std::string> run() {
    const std::uint64_t most = (file_.size() + max_unwritten_bytes) / header_.page_size;
    attempt([&] { expect(header_.last_page < most, "its header gives an impossible size"); });
    attempt([&] { expect(header_.usual_flags, "its header has unknown flags"); });
    claimed_.resize(std::min(header_.last_page, most) + 1);
    attempt([&] { claim(0, 2); });
    for (const Tree tree : {Tree::main, Tree::free}) {
      const std::uint64_t root = tree == Tree::main ? header_.main_root : header_.free_root;
      leaf_depth_.reset();
      if (root != no_page) attempt([&] { walk(tree, root, 0, {}); });
      const int depth = tree == Tree::main ? header_.main_depth : header_.free_depth;
      if (!causes_.empty()) continue;
      attempt([&] {
        expect(depth == leaf_depth_.value_or(-1) + 1, "its header gives a tree the wrong depth");
      });
    }
    return causes_;
  }

 private:
  enum class Tree { main, free };

  struct KeyRange {
    std::uint64_t low = 0;
    std::uint64_t high = std::numeric_limits<std::uint64_t>::max();
  };

  template <class Step>
  void attempt(const Step& step) {
    try {
      step();
    } catch (const Error& error) {
      if (error.code() != ErrorCode::damaged) throw;
      if (std::ranges::count(causes_, error.what()) == 0) causes_.emplace_back(error.what());
    }
  }

  void claim(std::uint64_t first, std::uint64_t count) {
    expect(first < claimed_.size() && count <= claimed_.size() - first,
           "a page lies past the last one");
    for (std::uint64_t page = first; page < first + count; ++page) {
      expect(!claimed_[page], "a page has two uses");
      claimed_[page] = true;
    }
  }

  void walk(Tree tree, std::uint64_t number, int depth, KeyRange range) {
    const TreePage page{file_, header_.page_size, number};
    claim(number, 1);
    expect(page.is_branch() ? depth < max_tree_depth : leaf_depth_.value_or(depth) == depth,
           "an LMDB page is out of place");
    if (!page.is_branch()) leaf_depth_ = depth;
    const auto key_at = [&](std::size_t i) {
      return tree == Tree::main ? __builtin_bswap64(page.key(i)) : page.key(i);
    };
    attempt([&] {
      expect(page.is_packed() && (!page.is_branch() || page.size() > 1 || tree == Tree::free),
             "an LMDB page is malformed");
    });
    for (std::size_t i = 0; i < page.size(); ++i) {
      attempt([&] {
        const std::uint64_t key = page.is_branch() && i == 0 ? range.low : key_at(i);
        const std::uint64_t high = i + 1 < page.size() ? key_at(i + 1) - 1 : range.high;
        expect(range.low <= key && key <= high && high <= range.high, "keys are out of order");
        if (page.is_branch()) {
          walk(tree, page.child(i), depth + 1, {key, high});
        } else {
          examine(tree, key, page.value(i));
        }
      });
    }
  }

  void examine(Tree tree, std::uint64_t key, Placed value) {
    if (value.overflows) claim_overflow(value, tree == Tree::free || visit_);
    if (tree == Tree::main) {
      if (visit_) visit_(key, value);
      return;
    }
    // The key is the transaction that freed the pages. Their count comes first, then they descend.
    const ByteView list = value.in(file_);
    const auto count = load_at<std::uint64_t>(list, 0);
    constexpr const char* bad_list = "its list of unused pages is malformed";
    expect(key != 0 && key <= header_.transaction && count < list.size() / 8, bad_list);
    std::uint64_t previous = no_page;
    for (std::uint64_t i = 1; i <= count; ++i) {
      const auto page = load_at<std::uint64_t>(list, 8 * i);
      expect(page < previous, bad_list);
      claim(page, 1);
      previous = page;
    }
  }

  void claim_overflow(Placed value, bool read_start) {
    const std::uint64_t first = value.offset / header_.page_size;
    const std::uint64_t needed = divide_up(page_header_size + value.size, header_.page_size);
    if (!read_start) return claim(first, needed);
    const std::uint64_t count = overflow_pages(file_.subspan(first * header_.page_size), first);
    expect(count >= needed, "an LMDB page is malformed");
    claim(first, count);
  }

  ByteView file_;
  const FileHeader& header_;
  const ValueVisitor& visit_;
  std::vector<bool> claimed_;
  std::optional<int> leaf_depth_;
  std::vector<std::string> causes_;
};

}  // namespace

std::vector<std::string> audit_pages(ByteView file, const FileHeader& header,
                                     const ValueVisitor& visit) {
  return Audit{file, header, visit}.run();
}

void expect_sound_pages(ByteView file, const FileHeader& header) {
  const auto causes = audit_pages(file, header);
  if (!causes.empty()) throw Error(ErrorCode::damaged, causes.front());
}

}  // namespace stemdb::storage
