; The memory of a checked program. The program never holds a real address: the upper 21 bits of its
; pointers number an allocation in this table, and the lower 43 are an offset into that.

; The start, the size, the kind (0 free, 1 heap, 2 stack, 3 global), and the stack's entry below.
%entry = type { ptr, i64, i64, i64 }
@irtool.table = external global [2097152 x %entry]
; How many bytes are left, and the byte that new memory is filled with.
@irtool.room = global i64 0
@irtool.fill = global i8 0
@last = internal global i64 0
@top = internal global i64 0

declare ptr @malloc(i64)
declare void @free(ptr)
declare void @llvm.memset.p0.i64(ptr, i8, i64, i1)
; A site of the program has failed its check, or with a second argument of 1, met the memory limit.
declare void @irtool.fail(i64, i64) noreturn

; The real address for %pointer, if the bytes from %low to %high around it are alive; else null.
define ptr @irtool.resolve(ptr %pointer, i64 %low, i64 %high) {
  %bits = ptrtoint ptr %pointer to i64
  %number = lshr i64 %bits, 43
  %offset = and i64 %bits, 8796093022207
  %place = getelementptr %entry, ptr @irtool.table, i64 %number
  %entry = load %entry, ptr %place
  %base = extractvalue %entry %entry, 0
  %size = extractvalue %entry %entry, 1
  %start = add i64 %offset, %low
  %length = sub i64 %high, %low
  %rest = sub i64 %size, %start
  %starts_inside = icmp ule i64 %start, %size
  %ends_inside = icmp ule i64 %length, %rest
  %inside = and i1 %starts_inside, %ends_inside
  %real = getelementptr i8, ptr %base, i64 %offset
  %result = select i1 %inside, ptr %real, ptr null
  ret ptr %result
}

; Numbers are used in turn, so a stale pointer stays invalid for two million allocations.
define internal ptr @enter(ptr %base, i64 %size, i64 %kind, i64 %site) {
start:
  %last = load i64, ptr @last
  br label %search
search:
  %tries = phi i64 [ 1, %start ], [ %more, %taken ]
  %sum = add i64 %last, %tries
  %number = and i64 %sum, 2097151
  %place = getelementptr %entry, ptr @irtool.table, i64 %number
  %kind_place = getelementptr %entry, ptr %place, i64 0, i32 2
  %old_kind = load i64, ptr %kind_place
  %is_free = icmp eq i64 %old_kind, 0
  %is_not_null = icmp ne i64 %number, 0
  %fits = and i1 %is_free, %is_not_null
  br i1 %fits, label %found, label %taken
taken:
  %more = add i64 %tries, 1
  %goes_on = icmp ult i64 %tries, 2097152
  br i1 %goes_on, label %search, label %full
full:
  call void @irtool.fail(i64 %site, i64 1)
  unreachable
found:
  store i64 %number, ptr @last
  %top = load i64, ptr @top
  %a = insertvalue %entry zeroinitializer, ptr %base, 0
  %b = insertvalue %entry %a, i64 %size, 1
  %c = insertvalue %entry %b, i64 %kind, 2
  %d = insertvalue %entry %c, i64 %top, 3
  store %entry %d, ptr %place
  %bits = shl i64 %number, 43
  %pointer = inttoptr i64 %bits to ptr
  ret ptr %pointer
}

define internal ptr @allocate(i64 %size, i64 %kind, i64 %site) {
  %room = load i64, ptr @irtool.room
  %cost = add i64 %size, 32
  %is_small = icmp ule i64 %size, %room
  %is_cheap = icmp ule i64 %cost, %room
  %fits = and i1 %is_small, %is_cheap
  br i1 %fits, label %ask, label %full
ask:
  %left = sub i64 %room, %cost
  store i64 %left, ptr @irtool.room
  %base = call ptr @malloc(i64 %cost)
  %failed = icmp eq ptr %base, null
  br i1 %failed, label %full, label %made
full:
  call void @irtool.fail(i64 %site, i64 1)
  unreachable
made:
  %fill = load i8, ptr @irtool.fill
  call void @llvm.memset.p0.i64(ptr %base, i8 %fill, i64 %size, i1 false)
  %pointer = call ptr @enter(ptr %base, i64 %size, i64 %kind, i64 %site)
  ret ptr %pointer
}

define internal void @forget(ptr %place) {
  %entry = load %entry, ptr %place
  %base = extractvalue %entry %entry, 0
  %size = extractvalue %entry %entry, 1
  call void @free(ptr %base)
  store %entry zeroinitializer, ptr %place
  %room = load i64, ptr @irtool.room
  %cost = add i64 %size, 32
  %more = add i64 %room, %cost
  store i64 %more, ptr @irtool.room
  ret void
}

define ptr @irtool.malloc(i64 %size, i64 %site) {
  %pointer = call ptr @allocate(i64 %size, i64 1, i64 %site)
  ret ptr %pointer
}

define void @irtool.free(ptr %pointer, i64 %site) {
  %bits = ptrtoint ptr %pointer to i64
  %is_null = icmp eq i64 %bits, 0
  br i1 %is_null, label %done, label %check
check:
  %number = lshr i64 %bits, 43
  %offset = and i64 %bits, 8796093022207
  %place = getelementptr %entry, ptr @irtool.table, i64 %number
  %kind_place = getelementptr %entry, ptr %place, i64 0, i32 2
  %kind = load i64, ptr %kind_place
  %is_heap = icmp eq i64 %kind, 1
  %is_start = icmp eq i64 %offset, 0
  %is_valid = and i1 %is_heap, %is_start
  br i1 %is_valid, label %valid, label %invalid
invalid:
  call void @irtool.fail(i64 %site, i64 0)
  unreachable
valid:
  call void @forget(ptr %place)
  br label %done
done:
  ret void
}

define ptr @irtool.alloca(i64 %size, i64 %site) {
  %pointer = call ptr @allocate(i64 %size, i64 2, i64 %site)
  %number = load i64, ptr @last
  store i64 %number, ptr @top
  ret ptr %pointer
}

define ptr @irtool.mark() {
  %top = load i64, ptr @top
  %mark = inttoptr i64 %top to ptr
  ret ptr %mark
}

; A made-up mark empties the stack.
define void @irtool.release(ptr %mark) {
start:
  %wanted = ptrtoint ptr %mark to i64
  br label %check
check:
  %top = load i64, ptr @top
  %is_there = icmp eq i64 %top, %wanted
  %is_empty = icmp eq i64 %top, 0
  %stops = or i1 %is_there, %is_empty
  br i1 %stops, label %done, label %pop
pop:
  %place = getelementptr %entry, ptr @irtool.table, i64 %top
  %below_place = getelementptr %entry, ptr %place, i64 0, i32 3
  %below = load i64, ptr %below_place
  store i64 %below, ptr @top
  call void @forget(ptr %place)
  br label %check
done:
  ret void
}

define void @irtool.adopt(ptr %global, i64 %size) {
  call ptr @enter(ptr %global, i64 %size, i64 3, i64 0)
  ret void
}

define i64 @irtool.blank() {
  %fill = load i8, ptr @irtool.fill
  %wide = zext i8 %fill to i64
  %bits = mul i64 %wide, 72340172838076673
  ret i64 %bits
}
