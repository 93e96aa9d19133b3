PROGRAMS = answer.lm root.lm

all: $(PROGRAMS)

# The library must exist before the first link. After that the depfiles say who uses it.
%.lm: %.lnk | util.lib
	linkedit $< -o $@ --depfile $*.d

util.lib: double.asm
	linkedit $^ -o $@

-include $(PROGRAMS:.lm=.d)
