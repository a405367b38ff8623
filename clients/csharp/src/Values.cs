// The protocol's values that the schema doesn't spell out.

using System;

namespace Footing;

/// <summary>A vector in the world's wire axes. A tuple of three numbers converts to one.</summary>
public record struct Vec3(double X, double Y, double Z) : IWireRow
{
    public static implicit operator Vec3((double X, double Y, double Z) v) => new(v.X, v.Y, v.Z);

    public override readonly string ToString() => FormattableString.Invariant($"({X}, {Y}, {Z})");

    readonly int IWireRow.Length => 3;

    void IWireRow.Visit(ref Values v) =>
        (X, Y, Z) = (v.Next(X, Codecs.Number), v.Next(Y, Codecs.Number), v.Next(Z, Codecs.Number));
}

/// <summary>A rotation, as a quaternion.</summary>
public record struct Quat(double X, double Y, double Z, double W) : IWireRow
{
    public static implicit operator Quat((double X, double Y, double Z, double W) q) => new(q.X, q.Y, q.Z, q.W);

    public override readonly string ToString() => FormattableString.Invariant($"({X}, {Y}, {Z}, {W})");

    readonly int IWireRow.Length => 4;

    void IWireRow.Visit(ref Values v) => (X, Y, Z, W) =
        (v.Next(X, Codecs.Number), v.Next(Y, Codecs.Number), v.Next(Z, Codecs.Number), v.Next(W, Codecs.Number));
}

/// <summary>What became of a row.</summary>
public enum Verdict { Accepted, Wall, Envelope, TooFast, TooHigh, Stale, Invalid, NoBody }

/// <summary>A key that has two forms, such as one number or a vector. Either converts to it.</summary>
public record struct OneOf<TFirst, TSecond>(bool IsFirst, TFirst? First, TSecond? Second)
{
    public static implicit operator OneOf<TFirst, TSecond>(TFirst value) => new(true, value, default);

    public static implicit operator OneOf<TFirst, TSecond>(TSecond value) => new(false, default, value);
}

/// <summary>An item of a batch, which has either a result or an error.</summary>
public record struct Outcome<T>(long Id, T? Result, FootingException? Error) where T : WireMap;

/// <summary>The answer to a batch, whose items succeed or fail alone.</summary>
public sealed record Batch<T> : WireMap where T : WireMap
{
    private readonly Codec<Outcome<T>[]> outcomes;

    internal Batch(Codec<Outcome<T>[]> outcomes) => this.outcomes = outcomes;

    public Outcome<T>[] Results { get; set; } = [];
    public long Failed { get; set; }

    internal override void Visit(ref Keys k) =>
        (Results, Failed) = (k.Key("results", Results, outcomes), k.Key("failed", Failed, Codecs.Integer));
}

public partial record struct MoveRow
{
    /// <summary>A claim to be at that position: in the world, or on <paramref name="parent"/>.</summary>
    public MoveRow(long id, long seq, long epoch, double dtMs, Vec3 position, long? parent = null)
        : this(id, seq, epoch, dtMs, position.X, position.Y, position.Z, parent) { }
}

public partial record struct WalkRow
{
    /// <summary>A step at that velocity. On the ground, its up component is a jump.</summary>
    public WalkRow(long id, long seq, long epoch, double dtMs, Vec3 velocity, long? parent = null)
        : this(id, seq, epoch, dtMs, velocity.X, velocity.Y, velocity.Z, parent) { }
}

public partial record struct ResultRow
{
    /// <summary>Where the body really is, or null if there is none.</summary>
    public readonly Vec3? Position => X is { } x && Y is { } y && Z is { } z ? new Vec3(x, y, z) : null;
}

public partial record struct PositionRow
{
    public readonly Vec3 Position => new(X, Y, Z);
}
