class t =
  object (self)
    val mutable ink = 0
    method private mark amount = ink <- ((ink * 31) + amount) land 0xffffff
    method fill x y width height = self#mark (x + y + (width * height))
    method write x y text = self#mark ((x * y) + String.length text)
    method ink = ink
  end
