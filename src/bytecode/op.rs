//! The opcodes (JVMS 6.5), one a line, with their effect on the stack.
//! Constants, locals and switches have many encodings and are variants of `Insn` instead.

macro_rules! opcodes {
    ($($name:ident = $byte:literal, $effect:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[repr(u8)]
        pub enum Op { $($name = $byte,)* }

        impl Op {
            pub(super) fn from_byte(byte: u8) -> Option<Op> {
                match byte { $($byte => Some(Op::$name),)* _ => None }
            }

            /// Written as a method descriptor, with `A` for any reference. It leaves out what
            /// [`Op::shuffle`] or the instruction's field or method says.
            pub(super) fn effect(self) -> &'static str {
                match self { $(Op::$name => $effect,)* }
            }
        }
    };
}

opcodes! {
    Nop = 0, "()V";
    Iaload = 46, "(AI)I";
    Laload = 47, "(AI)J";
    Faload = 48, "(AI)F";
    Daload = 49, "(AI)D";
    Aaload = 50, "(AI)A";
    Baload = 51, "(AI)I";
    Caload = 52, "(AI)I";
    Saload = 53, "(AI)I";
    Iastore = 79, "(AII)V";
    Lastore = 80, "(AIJ)V";
    Fastore = 81, "(AIF)V";
    Dastore = 82, "(AID)V";
    Aastore = 83, "(AIA)V";
    Bastore = 84, "(AII)V";
    Castore = 85, "(AII)V";
    Sastore = 86, "(AII)V";
    Pop = 87, "()V";
    Pop2 = 88, "()V";
    Dup = 89, "()V";
    DupX1 = 90, "()V";
    DupX2 = 91, "()V";
    Dup2 = 92, "()V";
    Dup2X1 = 93, "()V";
    Dup2X2 = 94, "()V";
    Swap = 95, "()V";
    Iadd = 96, "(II)I";
    Ladd = 97, "(JJ)J";
    Fadd = 98, "(FF)F";
    Dadd = 99, "(DD)D";
    Isub = 100, "(II)I";
    Lsub = 101, "(JJ)J";
    Fsub = 102, "(FF)F";
    Dsub = 103, "(DD)D";
    Imul = 104, "(II)I";
    Lmul = 105, "(JJ)J";
    Fmul = 106, "(FF)F";
    Dmul = 107, "(DD)D";
    Idiv = 108, "(II)I";
    Ldiv = 109, "(JJ)J";
    Fdiv = 110, "(FF)F";
    Ddiv = 111, "(DD)D";
    Irem = 112, "(II)I";
    Lrem = 113, "(JJ)J";
    Frem = 114, "(FF)F";
    Drem = 115, "(DD)D";
    Ineg = 116, "(I)I";
    Lneg = 117, "(J)J";
    Fneg = 118, "(F)F";
    Dneg = 119, "(D)D";
    Ishl = 120, "(II)I";
    Lshl = 121, "(JI)J";
    Ishr = 122, "(II)I";
    Lshr = 123, "(JI)J";
    Iushr = 124, "(II)I";
    Lushr = 125, "(JI)J";
    Iand = 126, "(II)I";
    Land = 127, "(JJ)J";
    Ior = 128, "(II)I";
    Lor = 129, "(JJ)J";
    Ixor = 130, "(II)I";
    Lxor = 131, "(JJ)J";
    I2l = 133, "(I)J";
    I2f = 134, "(I)F";
    I2d = 135, "(I)D";
    L2i = 136, "(J)I";
    L2f = 137, "(J)F";
    L2d = 138, "(J)D";
    F2i = 139, "(F)I";
    F2l = 140, "(F)J";
    F2d = 141, "(F)D";
    D2i = 142, "(D)I";
    D2l = 143, "(D)J";
    D2f = 144, "(D)F";
    I2b = 145, "(I)I";
    I2c = 146, "(I)I";
    I2s = 147, "(I)I";
    Lcmp = 148, "(JJ)I";
    Fcmpl = 149, "(FF)I";
    Fcmpg = 150, "(FF)I";
    Dcmpl = 151, "(DD)I";
    Dcmpg = 152, "(DD)I";
    Ifeq = 153, "(I)V";
    Ifne = 154, "(I)V";
    Iflt = 155, "(I)V";
    Ifge = 156, "(I)V";
    Ifgt = 157, "(I)V";
    Ifle = 158, "(I)V";
    IfIcmpeq = 159, "(II)V";
    IfIcmpne = 160, "(II)V";
    IfIcmplt = 161, "(II)V";
    IfIcmpge = 162, "(II)V";
    IfIcmpgt = 163, "(II)V";
    IfIcmple = 164, "(II)V";
    IfAcmpeq = 165, "(AA)V";
    IfAcmpne = 166, "(AA)V";
    Goto = 167, "()V";
    Jsr = 168, "()A";
    Ireturn = 172, "(I)V";
    Lreturn = 173, "(J)V";
    Freturn = 174, "(F)V";
    Dreturn = 175, "(D)V";
    Areturn = 176, "(A)V";
    Return = 177, "()V";
    Getstatic = 178, "()V";
    Putstatic = 179, "()V";
    Getfield = 180, "()V";
    Putfield = 181, "()V";
    Invokevirtual = 182, "()V";
    Invokespecial = 183, "()V";
    Invokestatic = 184, "()V";
    Invokeinterface = 185, "()V";
    New = 187, "()A";
    Anewarray = 189, "(I)A";
    Arraylength = 190, "(A)I";
    Athrow = 191, "(A)V";
    Checkcast = 192, "(A)A";
    Instanceof = 193, "(A)I";
    Monitorenter = 194, "(A)V";
    Monitorexit = 195, "(A)V";
    Ifnull = 198, "(A)V";
    Ifnonnull = 199, "(A)V";
}

impl Op {
    /// The conditional jump that is taken exactly when this one is not.
    pub fn negated(self) -> Option<Op> {
        match self as u8 {
            byte @ 153..=166 => Op::from_byte(((byte + 1) ^ 1) - 1),
            byte @ 198..=199 => Op::from_byte(byte ^ 1),
            _ => None,
        }
    }

    pub fn is_conditional(self) -> bool {
        self.negated().is_some()
    }

    pub fn is_return(self) -> bool {
        (Op::Ireturn as u8..=Op::Return as u8).contains(&(self as u8))
    }

    /// Whether it computes a number from numbers: arithmetic, a conversion or a comparison.
    pub fn is_numeric(self) -> bool {
        (Op::Iadd as u8..=Op::Dcmpg as u8).contains(&(self as u8))
    }

    /// For the untyped stack instructions: how many slots they take, and which of those they
    /// put back, counted from the deepest.
    pub fn shuffle(self) -> Option<(usize, &'static [usize])> {
        Some(match self {
            Op::Pop => (1, &[]),
            Op::Pop2 => (2, &[]),
            Op::Dup => (1, &[0, 0]),
            Op::DupX1 => (2, &[1, 0, 1]),
            Op::DupX2 => (3, &[2, 0, 1, 2]),
            Op::Dup2 => (2, &[0, 1, 0, 1]),
            Op::Dup2X1 => (3, &[1, 2, 0, 1, 2]),
            Op::Dup2X2 => (4, &[2, 3, 0, 1, 2, 3]),
            Op::Swap => (2, &[1, 0]),
            _ => return None,
        })
    }
}
